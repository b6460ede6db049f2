"""An image file as the pixels that a viewer would show: upright, in sRGB, 8 bits a channel."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.PngImagePlugin import PngImageFile

from clustering.errors import InputError
from clustering.images.files import PausingFile
from clustering.pauses import pause, pieces

Pixels = NDArray[np.uint8]  # the last axis is red, green, blue, and opacity if any pixel is not opaque

MOST_MEGAPIXELS = 64
PIXEL_WORK = 200  # converting a colour costs as much as comparing this many coordinates
# Pillow knows many more, and hands some of them to other programs.
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")

# Pillow warns of huge pictures, which are refused below, and of damaged tags, which it passes over.
warnings.filterwarnings("ignore", module=r"PIL\.")


def decode(content: bytes) -> Pixels:
    """Shape (height, width, 3 or 4). Of an animation, the first frame."""
    try:
        image: Image.Image = Image.open(PausingFile(content), formats=FORMATS)  # reads only the header
        if image.width * image.height > MOST_MEGAPIXELS * 10**6:
            raise Image.DecompressionBombError
        profile = image.info.get("icc_profile")
        _narrow_color_key(image)
        ImageOps.exif_transpose(image, in_place=True)
        pause()
        image = _to_8_bits(image)
        pause()
        opacity = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
        pause()
        image = _to_srgb(image, profile)
        pause()
    except Image.DecompressionBombError:
        raise InputError("image.too_large", limit=MOST_MEGAPIXELS) from None
    except UnidentifiedImageError:
        raise InputError("image.unknown") from None
    except Exception:  # each of Pillow's decoders fails in its own way
        pause()  # if it was a pause that raised, the file is not to blame
        raise InputError("image.broken") from None
    if opacity and opacity.getextrema() != (255, 255):
        image.putalpha(opacity)
    pixels = np.empty((image.height, image.width, len(image.mode)), np.uint8)
    for band in _bands(image):
        pixels[band[1] : band[3]] = np.asarray(image.crop(band))
    return pixels


def pixel_count(content: bytes) -> int:
    """The number of pixels, from the header alone; or 0 for a file that `decode` refuses at once."""
    with suppress(Exception):
        image = Image.open(BytesIO(content), formats=FORMATS)
        if image.width * image.height <= MOST_MEGAPIXELS * 10**6:
            return image.width * image.height
    return 0


def is_visible(pixels: Pixels) -> NDArray[np.bool_] | slice:
    """Selects the pixels that are not fully transparent, as only their colours mean anything."""
    return pixels[:, 3] > 0 if pixels.shape[1] == 4 else slice(None)


def _bands(image: Image.Image) -> Iterator[tuple[int, int, int, int]]:
    """Boxes that cover the image from top to bottom, with a pause before each."""
    for top, bottom in pieces(image.height, PIXEL_WORK * image.width):
        yield 0, top, image.width, bottom


def _narrow_color_key(image: Image.Image) -> None:
    """Pillow reads a 16-bit PNG's colours as 8 bits, but leaves the one that means "transparent" at 16."""
    is_deep = isinstance(image, PngImageFile) and any(tile.args == "RGB;16B" for tile in image.tile)
    if is_deep and "transparency" in image.info:
        image.info["transparency"] = tuple(level >> 8 for level in image.info["transparency"])


def _to_8_bits(image: Image.Image) -> Image.Image:
    """Pillow scales deep colour down by itself, but would clip deep greys to white."""
    if not image.mode.startswith(("I", "F")):
        return image
    deep = np.asarray(image)
    levels = np.nan_to_num(deep.astype(np.float32), copy=False, posinf=0)
    levels.clip(min=0, out=levels)  # all in place, since each copy can take 256 MB
    levels /= max(float(levels.max()), 1 if image.mode == "F" else 2**16 - 1)
    levels *= 255
    grey = Image.fromarray(levels.round(out=levels).astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(deep != image.info["transparency"]))
    return grey


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        with suppress(ImageCms.PyCMSError):  # viewers, too, ignore a profile that is damaged or does not fit
            plain = image.convert({"CMYK": "CMYK", "L": "L", "LA": "L"}.get(image.mode, "RGB"))
            srgb = ImageCms.createProfile("sRGB")
            transform = ImageCms.buildTransform(BytesIO(profile), srgb, plain.mode, "RGB")
            image = Image.new("RGB", plain.size, None)  # unfilled, as the bands cover it
            for band in _bands(plain):
                image.paste(transform.apply(plain.crop(band)), band)
    image.info.pop("transparency", None)  # the caller has taken it
    return image if image.mode == "RGB" else image.convert("RGB")
