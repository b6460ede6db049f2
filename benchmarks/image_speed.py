"""Compressing photos: beside scikit-learn on all pixels, and at 12 megapixels."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO
from statistics import mean

import numpy as np
from PIL import Image
from sklearn.cluster import KMeans

from benchmarks.timing import best_time, print_table
from clustering.images.decoding import decode
from clustering.images.palette import as_palette, find_palette
from clustering.images.photo import SAMPLE_FILE, open_photo
from clustering.images.repainting import png_of, repaint
from clustering.images.view import PhotoView
from clustering.steps import run

COLORS = 64
SEEDS = range(10)  # either side's error depends on its luck, so the means are compared


def ours(content: bytes, seed: int) -> bytes:
    photo = open_photo(content)
    palette = as_palette(run(find_palette(photo, COLORS, seed=seed)).centers)
    return repaint(decode(content), palette).png


def scikit_learn(content: bytes, seed: int) -> bytes:
    pixels = decode(content)
    model = KMeans(COLORS, random_state=seed).fit(pixels.reshape(-1, 3).astype(np.float32))  # its faster type
    image = Image.fromarray(model.labels_.astype(np.uint8).reshape(pixels.shape[:2]))
    image.putpalette(as_palette(model.cluster_centers_).tobytes())
    return png_of(image)


def beside_scikit_learn(content: bytes) -> Iterator[list[str]]:
    truth, times, errors = decode(content).astype(np.float64), {}, {}
    for name, compress in {"Ours": ours, "scikit-learn": scikit_learn}.items():
        compress(content, 0)
        runs = [best_time(partial(compress, content, seed), 1) for seed in SEEDS]
        each = [float(np.sqrt(np.mean((decode(png) - truth) ** 2))) for _, png in runs]
        times[name], errors[name] = mean(seconds for seconds, _ in runs), mean(each)
        spread = f"{min(each):.3f} to {max(each):.3f}"
        ratio = f"{times[name] / times['Ours']:.1f}×"
        yield [name, f"{times[name] * 1000:,.0f} ms", ratio, f"{errors[name]:.3f}", spread]
    if errors["Ours"] > errors["scikit-learn"]:
        raise SystemExit("The error is worse than scikit-learn's.")


def twelve_megapixels() -> bytes:
    """The sample enlarged, with grain for a camera's number of colours."""
    pixels = np.asarray(Image.open(SAMPLE_FILE).resize((4000, 3000)))
    grain = np.random.default_rng(0).integers(-8, 9, pixels.shape, dtype=np.int16)
    file = BytesIO()
    Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=92)
    return file.getvalue()


def on_the_page(content: bytes) -> Iterator[list[str]]:
    seconds, view = best_time(lambda: PhotoView(open_photo(content)), 2)
    yield ["Opening it", f"{seconds * 1000:,.0f} ms"]
    for k in (8, 64, 256):
        seconds, compression = best_time(partial(view.compress, {"k": k, "init": "merged"}), 3)
        yield [f"A slider move to {k} colours", f"{seconds * 1000:,.0f} ms"]
    seconds, _ = best_time(lambda: repaint(decode(content), compression.palette), 1)
    yield ["The full PNG in 256 colours", f"{seconds * 1000:,.0f} ms"]


def main() -> None:
    print_table(
        f"The sample photo to {COLORS} colours, from JPEG to PNG: means of {len(SEEDS)} seeds",
        ["", "Time", "Against ours", "RMS error on all pixels", "Its range"],
        beside_scikit_learn(SAMPLE_FILE.read_bytes()),
    )
    print_table("A 12-megapixel photo", ["Work", "Time"], on_the_page(twelve_megapixels()))
