import struct
import zlib
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageCms
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from clustering import InputError, run
from clustering.images.decoding import decode
from clustering.images.palette import as_palette, find_palette
from clustering.images.photo import SAMPLE_FILE, open_photo
from clustering.images.repainting import repaint
from clustering.images.view import PhotoView
from clustering.locales import text

RED, BLUE = (200, 30, 30), (10, 20, 220)


def file_of(image, kind="PNG", **options):
    file = BytesIO()
    image = image if isinstance(image, Image.Image) else Image.fromarray(np.asarray(image, np.uint8))
    image.save(file, kind, **options)
    return file.getvalue()


def png_by_hand(width, height, depth, color_type, rows=b"", **chunks):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    header = struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, 0)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(name.encode(), data) for name, data in parts.items())


def compress(content, k):
    palette = as_palette(run(find_palette(open_photo(content), k)).centers)
    result = repaint(decode(content), palette)
    return palette, result, Image.open(BytesIO(result.png))


def noise(*shape):
    return np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)


@pytest.fixture(scope="module")
def small_palace():
    return file_of(Image.open(SAMPLE_FILE).resize((120, 80)))


@pytest.mark.parametrize(("k", "bits"), [(2, 1), (16, 4), (256, 8)])
def test_each_pixel_gets_its_nearest_colour_in_an_indexed_png(small_palace, k, bits):
    palette, result, image = compress(small_palace, k)
    pixels = decode(small_palace).reshape(-1, 3)
    distances = cdist(pixels, palette, "sqeuclidean")
    assert (image.mode, image.size, len(palette), result.png[24]) == ("P", (120, 80), k, bits)
    assert np.array_equal(np.reshape(image.convert("RGB"), (-1, 3)), palette[distances.argmin(axis=1)])
    assert result.error == pytest.approx(np.sqrt(distances.min(axis=1).mean() / 3))


def test_the_error_is_as_low_as_scikit_learns(small_palace):
    pixels = decode(small_palace).reshape(-1, 3).astype(float)
    theirs = [KMeans(32, random_state=seed).fit(pixels).inertia_ for seed in range(3)]
    assert compress(small_palace, 32)[1].error <= np.sqrt(np.mean(theirs) / pixels.size) * 1.005


def test_a_two_colour_png_with_transparency_keeps_two_colours_and_its_transparency():
    pixels = noise(20, 30, 4) * np.uint8([1, 1, 1, 0])  # what lies under full transparency is no colour
    pixels[:5], pixels[5:10], pixels[10:12] = (*RED, 255), (*BLUE, 255), (*BLUE, 90)
    palette, result, image = compress(file_of(pixels), 8)
    shown = np.asarray(image.convert("RGBA"))
    assert (sorted(map(tuple, palette)), image.mode, result.error) == ([BLUE, RED], "P", 0)
    assert np.array_equal(shown[:12], pixels[:12])
    assert not shown[12:, :, 3].any()


@pytest.mark.parametrize(("opacities", "mode"), [([0, 255], "P"), (range(256), "RGBA")])
def test_opacity_is_exact_at_256_colours(opacities, mode):
    pixels = noise(40, 40, 4)
    pixels[..., 3] = np.resize(opacities, (40, 40))
    image = compress(file_of(pixels), 256)[2]
    assert image.mode == mode
    assert np.array_equal(image.convert("RGBA").getchannel("A"), pixels[..., 3])


def test_a_colour_too_rare_for_the_sample_survives_at_full_resolution():
    pixels = np.full((1000, 1100, 3), RED, np.uint8)
    pixels[999, 1099] = BLUE
    assert np.array_equal(compress(file_of(pixels), 8)[2].convert("RGB"), pixels)


@pytest.mark.parametrize(
    ("orientation", "upright"), [(2, np.fliplr), (6, lambda a: np.rot90(a, -1)), (8, np.rot90)]
)
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_exif_orientation(orientation, upright, kind):
    exif = Image.Exif()
    exif[0x0112] = orientation
    pixels = noise(4, 6, 3)
    stored = np.asarray(Image.open(BytesIO(file_of(pixels, kind))))
    assert np.array_equal(decode(file_of(pixels, kind, exif=exif)), upright(stored))


def palette_image():
    image = Image.fromarray(np.uint8([[0, 1]]))
    image.putpalette([*RED, *BLUE])
    return image


DEEP_GREY = Image.fromarray(np.uint16([[0, 128 * 257, 65535]]))
DEEP_ROW = b"\0" + struct.pack(">6H", 0x1234, 0x8000, 0xFFFF, 0x3400, 0, 0xFF00)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
SWAPPED = SRGB.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
FILES = {
    "CMYK": (file_of(Image.new("CMYK", (1, 1), (255, 0, 0, 0)), "JPEG"), [[0, 255, 255]]),
    "16-bit grey": (file_of(DEEP_GREY), [[0] * 3, [128] * 3, [255] * 3]),
    "16-bit grey, keyed": (file_of(DEEP_GREY, transparency=0), [[0] * 4, [128] * 3 + [255], [255] * 4]),
    "16-bit colour": (png_by_hand(2, 1, 16, 2, DEEP_ROW), [[18, 128, 255], [52, 0, 255]]),
    "16-bit colour, keyed": (
        png_by_hand(2, 1, 16, 2, DEEP_ROW, tRNS=DEEP_ROW[1:7]),
        [[18, 128, 255, 0], [52, 0, 255, 255]],
    ),
    "floats": (file_of(Image.fromarray(np.float32([[np.nan, 1]])), "TIFF"), [[0] * 3, [255] * 3]),
    "1-bit": (file_of(Image.new("1", (1, 1), 1)), [[255] * 3]),
    "palette": (file_of(palette_image(), transparency=b"\xff\x40"), [[*RED, 255], [*BLUE, 64]]),
    "GIF": (file_of(palette_image(), "GIF", transparency=0), [[*RED, 0], [*BLUE, 255]]),
    "opaque RGBA": (file_of([[[*RED, 255]]]), [RED]),
    "a profile": (file_of([[[255, 0, 0, 9]]], icc_profile=SWAPPED), [[0, 0, 255, 9]]),
    "a damaged profile": (file_of([[RED]], icc_profile=b"nonsense"), [RED]),
}


@pytest.mark.parametrize(("content", "row"), FILES.values(), ids=FILES)
def test_every_kind_of_pixel_is_read_and_can_be_shown(content, row):
    np.testing.assert_allclose(decode(content)[0].astype(int), row, atol=1)
    assert ("image.lossless", {}) in PhotoView(open_photo(content)).compress(
        {"k": 8, "init": "merged"}
    ).scene.summary


REFUSED = {
    "empty": (b"", "unknown"),
    "text": (b"x,y\n1,2\n", "unknown"),
    "cut short": (SAMPLE_FILE.read_bytes()[:50_000], "broken"),
    "just too large, with no pixels to decode": (png_by_hand(8001, 8000, 8, 2), "too_large"),
    "at the limit, with no pixels to decode": (png_by_hand(8000, 8000, 1, 0, b"\x09"), "broken"),
    "far too large": (png_by_hand(100_000, 100_000, 8, 2), "too_large"),
    "invisible": (file_of(np.zeros((3, 3, 4))), "invisible"),
}


@pytest.mark.parametrize(("content", "reason"), REFUSED.values(), ids=REFUSED)
def test_bad_files_are_refused(content, reason):
    with pytest.raises(InputError) as refusal:
        open_photo(content)
    assert refusal.value.key == f"image.{reason}"


@pytest.mark.parametrize("init", ["merged", "k-means++", "random", "uniform"])
def test_each_steps_picture_has_the_error_that_its_sentence_gives(small_palace, init):
    compression = PhotoView(open_photo(small_palace)).compress({"k": 6, "init": init, "max_iter": 4})
    frames, shots = compression.scene.timeline.frames, compression.figures[1].shots
    truth, checked = decode(small_palace).astype(float), 0
    for frame, shot in zip(frames, shots, strict=True):
        ((key, values),) = frame["says"]
        assert text(key, "zh").format(**values)
        if "error" in values:
            error = np.sqrt(np.mean((decode(shot.picture.draw()) - truth) ** 2))
            assert error == pytest.approx(values["error"], abs=0.3)
            checked += 1
    assert checked >= 5
