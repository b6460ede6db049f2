"""How k-means looks on a photo: the original, the result, the palette and the colour cloud."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from PIL import Image

from clustering.algorithms.kmeans.algorithm import Assigned, Moved, Reseeded, Started, Stopped
from clustering.algorithms.kmeans.merged_start import Merged, Refined
from clustering.algorithms.kmeans.starts import CenterPicked
from clustering.arrays import Floats
from clustering.images import color_cloud
from clustering.images.decoding import Pixels
from clustering.images.palette import PaletteStep, Sampled, as_palette, find_palette, most_colors
from clustering.images.photo import Photo
from clustering.images.repainting import png_of, repaint, rms_error
from clustering.locales import Sentence
from clustering.steps import run
from clustering.timeline.figures import Figure, Picture, Shot
from clustering.timeline.rounds import rounds_chart
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Timeline

START_LINE, ASSIGN_LINE, RESEED_LINE, STOP_LINE, MOVE_LINE, REPAINT_LINE = 0, 2, 3, 4, 5, 6
MOST_MERGES_SHOWN = 4
TRUE_COLOR_BITS = 24


@dataclass(frozen=True)
class Compression:
    scene: Scene
    figures: list[Figure]
    palette: Pixels


class PhotoView:
    """Keeps the pictures that no setting changes, so that the browser fetches them once."""

    def __init__(self, photo: Photo) -> None:
        self.photo = photo
        self.cloud = color_cloud.ColorCloud(photo)
        png = png_of(Image.fromarray(photo.preview))
        self.original = Picture(lambda: png)

    def compress(self, settings: Mapping[str, Any]) -> Compression:
        photo, view = self.photo, _PaletteView(self, settings["init"])
        result = run(find_palette(photo, **settings), view.draw)
        palette = as_palette(result.centers)
        repainted = repaint(photo.preview, palette)
        view.finish(result.centers, repainted.png)

        summary = [_colors(len(palette)), *describe_error(repainted.error, len(palette) == photo.color_count)]
        if photo.is_previewed_whole:
            summary.append(("image.png_size", {"size": file_size(len(repainted.png))}))
        if not result.converged:
            summary.append(("image.unconverged", {}))
        chart = rounds_chart(("image.chart", {}), [view.curve])
        chart.layout["yaxis"] = {"rangemode": "nonnegative"}  # from zero, a small fall would not show
        return Compression(Scene(view.timeline, result, summary, chart), self._figures(view), palette)

    def _figures(self, view: _PaletteView) -> list[Figure]:
        photo = self.photo
        size = (photo.preview.shape[1], photo.preview.shape[0])
        title = ("image.original", {"width": str(photo.width), "height": str(photo.height)})
        original = Shot(_raw_size(photo, photo.color_count, TRUE_COLOR_BITS), self.original)
        return [
            Figure(title, [original], size, is_main=True),
            Figure(("image.compressed", {}), view.results, size, is_main=True),
            Figure(("image.cloud", {}), view.clouds, color_cloud.SIZE),
            Figure(("image.palette", {}), _dark_to_light(view.clouds)),
        ]


def describe_error(error: float, is_lossless: bool) -> list[Sentence]:
    if is_lossless:
        return [("image.lossless", {})]
    psnr = [("image.psnr", {"psnr": round(20 * math.log10(255 / error), 1)})] if error else []
    return [("image.error", {"error": round(error, 2)}), *psnr]


def file_size(size: float) -> str:
    if size < 1000:
        return f"{math.ceil(size)} B"
    return f"{size / 1e3:.3g} kB" if size < 999_500 else f"{size / 1e6:.3g} MB"


def _colors(count: int) -> Sentence:
    return ("image.colors", {"count": count})


def _raw_size(photo: Photo, colors: int, bits: int, palette_bytes: int = 0) -> Sentence:
    size = file_size(photo.width * photo.height * bits / 8 + palette_bytes)
    return ("image.raw_size", {"colors": _colors(colors), "bits": bits, "size": size})


def _dark_to_light(shots: list[Shot]) -> list[Shot]:
    """The swatches alone, in the order of their final brightness, so that each keeps its place."""
    assert shots[-1].swatches is not None
    order = shots[-1].swatches.sum(axis=1).argsort(kind="stable")
    return [
        Shot(swatches=None if shot.swatches is None else shot.swatches[order[order < len(shot.swatches)]])
        for shot in shots
    ]


class _PaletteView:
    """Turns each step into a frame."""

    def __init__(self, view: PhotoView, init: str) -> None:
        self.view, self.init = view, init
        self.timeline = Timeline(0)
        self.timeline.steps_per_second = 2
        self.results: list[Shot] = []
        self.clouds: list[Shot] = []
        self.curve: list[tuple[float, float]] = []  # (round, error)
        self.point_count = self.k = 0
        self.assigned_to: Floats | None = None

    def draw(self, step: PaletteStep) -> None:
        values: dict[str, Any]
        match step:
            case Sampled():
                self.point_count, self.k = step.count, step.k
                self.results.append(Shot(("image.no_palette", {})))
                self.clouds.append(Shot(picture=self.view.cloud.picture))
                self.timeline.frame(("image.ready", {"count": step.count, "k": step.k}), chapter=True)
            case Refined() if len(step.centers) <= most_colors(self.view.photo):
                self._frame(step.centers, ("image.refined", {"count": len(step.centers)}), START_LINE)
            case Merged() if self._is_shown(len(step.centers)):
                self._frame(step.centers, ("image.merged", {"count": len(step.centers)}), START_LINE)
            case CenterPicked():
                key = "image.first_pick" if step.weights is None else "image.weighted_pick"
                self._frame(step.centers, (key, {"center": len(step.centers) - 1}), START_LINE)
            case Started():
                sentence = (f"image.started_{self.init}", {"k": len(step.centers)})
                self._frame(step.centers, sentence, START_LINE, chapter=True)
            case Assigned():
                key = "image.first_assigned" if step.round == 1 else "image.assigned"
                self.assigned_to = step.centers
                values = {
                    "round": step.round,
                    "changed": step.changed,
                    "error": self._plot(step.round, step.sse),
                }
                self._frame(step.centers, (key, values), ASSIGN_LINE, chapter=True)
            case Reseeded():
                self._frame(step.centers, ("image.reseeded", {"cluster": step.cluster}), RESEED_LINE)
            case Moved():
                error = self._plot(step.round + 0.5, step.sse)
                values = {"round": step.round, "shift": round(step.shift, 2), "error": error}
                self._frame(step.centers, ("image.moved", values), MOVE_LINE)
            case Stopped():
                assert self.assigned_to is not None
                sentence = (f"image.stopped_{step.reason}", {"rounds": step.iterations})
                self._frame(self.assigned_to, sentence, STOP_LINE)

    def finish(self, centers: Floats, png: bytes) -> None:
        self._frame(centers, ("image.repainted", {"count": self.view.photo.visible_count}), REPAINT_LINE)
        self.results[-1] = replace(self.results[-1], picture=Picture(lambda: png, is_sent=True))

    def _is_shown(self, count: int) -> bool:
        """Whether the merge that leaves `count` colours gets a frame: a few do, if a PNG can hold them."""
        merges_left, stride = count - self.k, math.ceil(self.k / MOST_MERGES_SHOWN)
        return merges_left % stride == 0 and count <= most_colors(self.view.photo)

    def _plot(self, round_: float, sse: float) -> float:
        self.curve.append((round_, rms_error(sse, self.point_count)))
        return round(self.curve[-1][1], 2)

    def _frame(self, centers: Floats, sentence: Sentence, line: int, chapter: bool = False) -> None:
        photo, cloud, palette = self.view.photo, self.view.cloud, as_palette(centers)
        chosen_by = None if self.assigned_to is None else as_palette(self.assigned_to)
        note = _raw_size(photo, len(palette), (len(palette) - 1).bit_length(), palette.nbytes)
        self.results.append(Shot(note, Picture(lambda: repaint(photo.preview, palette, chosen_by).png)))
        self.clouds.append(Shot(picture=cloud.picture, swatches=palette, places=cloud.places(centers)))
        cursor = self.curve[-1] if self.curve else None
        self.timeline.frame(sentence, lines=[line], chapter=chapter, cursor=cursor)
