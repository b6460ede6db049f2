"""The region nearest to each centre, as polygons."""

import numpy as np
import scipy  # it loads scipy.spatial on first use, which spares the command line

from clustering.arrays import Floats

# Four sites far outside the picture close every real cell, and give Qhull a proper diagram even
# for one centre or centres in a line.
_FENCE = 100.0 * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])


def voronoi_cells(centers: Floats, box: tuple[Floats, Floats]) -> Floats:
    """Rows for a layer of polygons, one for each centre. They reach far beyond `box`."""
    low, high = np.minimum(box[0], centers.min(axis=0)), np.maximum(box[1], centers.max(axis=0))
    middle, scale = (low + high) / 2, (high - low).max() or 1.0
    diagram = scipy.spatial.Voronoi(np.concatenate([(centers - middle) / scale, _FENCE]))
    regions = [diagram.regions[region] for region in diagram.point_region[: len(centers)]]
    corners = diagram.vertices[[corner for region in regions for corner in region]] * scale + middle
    owners = [owner for owner, region in enumerate(regions) for _ in region]
    return np.column_stack([corners, owners, owners])
