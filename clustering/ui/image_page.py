"""The image page: k-means chooses a photo's palette."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import streamlit as st

from clustering.catalog.algorithm import SEED, new_seed
from clustering.data.names import file_stem
from clustering.errors import InputError
from clustering.images.decoding import MOST_MEGAPIXELS, decode
from clustering.images.palette import MOST_COLORS, TOLERANCE
from clustering.images.photo import SAMPLE_FILE, Progress, open_photo
from clustering.images.repainting import repaint
from clustering.parameters import Choice, Number, Values, spell
from clustering.ui.controls import describe_parameters
from clustering.ui.figures import describe_figures
from clustering.ui.session import kept, read_address, say, visitor
from clustering.ui.stage import mount
from clustering.ui.toolbar.files import upload_button
from clustering.views.compression import Compression, PhotoView, describe_error, file_size
from clustering.views.panels import Sentence

PAGE = "image"
PARAMETERS = (
    Number("k", default=8, least=2, most=MOST_COLORS, slider=(2, MOST_COLORS, 1)),
    Choice("init", options=("merged", "k-means++", "random", "uniform")),
    Number("max_iter", default=300, least=1, most=300, rare=True),
    Number("tol", default=TOLERANCE, least=0, most=1, rare=True),
    SEED,
)
PHOTO = Choice("photo", options=("sample", "upload"))
LONGEST_NAME = 28
STATUS_WIDTH = 680  # on a phone, it then takes a row of its own
_KEY = "image_player"


@cache
def _sample() -> PhotoView:
    return PhotoView(open_photo(SAMPLE_FILE.read_bytes()))


@dataclass
class Darkroom:
    """One visitor's photo and settings."""

    chosen: dict[str, Any] = field(default_factory=dict)
    arrived: tuple[str, bytes] | None = None  # a file's name and content, still to be opened
    name: str = SAMPLE_FILE.name
    view: PhotoView = field(default_factory=_sample)
    _latest: tuple[object, Compression] | None = None

    @property
    def values(self) -> Values:
        return {each.name: each.default for each in PARAMETERS} | self.chosen

    @property
    def has_upload(self) -> bool:
        return self.view.photo.content != _sample().photo.content

    def compression(self) -> Compression:
        key = (self.view, self.values)
        if self._latest is None or self._latest[0] != key:
            self._latest = (key, self.view.compress(self.values))
        return self._latest[1]

    def receive(self, name: str, content: bytes) -> None:
        self.arrived = (name, content)

    def open_arrived(self, progress: Progress) -> None:
        """A file that cannot be read leaves the photo as it was."""
        assert self.arrived is not None
        name, content = self.arrived
        try:
            self.view, self.name, visitor().problems = PhotoView(open_photo(content, progress)), name, []
        except InputError as problem:
            visitor().problems = [problem.with_traceback(None), InputError("image.kept")]
        self.arrived = None

    def use_sample(self) -> None:
        self.view, self.name, visitor().problems = _sample(), SAMPLE_FILE.name, []

    def follow_link(self, query: Values) -> None:
        visitor().problems = []
        self.chosen = visitor().parse(PARAMETERS, query)
        if visitor().parse([PHOTO], query).get(PHOTO.name) == "upload" and not self.has_upload:
            visitor().problems.append(InputError("image.upload_missing"))

    def link(self) -> dict[str, str]:
        photo = {PHOTO.name: "upload"} if self.has_upload else {}
        return {name: spell(value) for name, value in self.chosen.items()} | photo

    def obey(self, wishes: Values) -> None:
        wish = wishes.get("a", {})
        if wish:
            visitor().problems = []
            self.chosen |= visitor().parse(PARAMETERS, wish["settings"])
        if wish.get("reshuffle"):
            self.chosen["seed"] = new_seed()
            if self.values["init"] == "merged":  # it starts so near the end that every run looks the same
                self.chosen["init"] = "random"


def show_compression() -> None:
    darkroom = kept("darkroom", Darkroom)
    if query := read_address(PAGE):
        darkroom.follow_link(query)
    _show_toolbar(darkroom)
    _show_player(darkroom)


def _show_toolbar(darkroom: Darkroom) -> None:
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        st.title(say("image.title"), anchor=False, width="content")
        status = st.empty()
        if darkroom.arrived:
            status.progress(0.0, say("image.opening"))
            darkroom.open_arrived(lambda share: status.progress(share, say("image.opening")))
        with status.container(horizontal=True, vertical_alignment="center", width=STATUS_WIDTH):
            if darkroom.has_upload:
                st.text(darkroom.name[:LONGEST_NAME] + "…" * (len(darkroom.name) > LONGEST_NAME))
                st.button(say("image.use_sample"), on_click=darkroom.use_sample)
            else:
                st.caption(say("image.credit"))
        upload_button(say("page.upload"), darkroom.receive)
        if st.button(say("page.download"), icon=":material/download:"):
            st.dialog(say("image.download_title"))(_offer_png)(darkroom)


@st.fragment
def _show_player(darkroom: Darkroom) -> None:
    compression = darkroom.compression()
    pane = describe_figures(PAGE, compression.scene, compression.figures, visitor()) | {
        "remarks": _remarks(darkroom, len(compression.palette)),
        "colors": list(range(len(compression.palette))),
        "limit": MOST_MEGAPIXELS,
        "controls": describe_parameters(PARAMETERS, darkroom.values),
        "canReshuffle": True,
    }
    mount(_KEY, {"panes": [pane]}, darkroom.link(), darkroom.obey)


def _remarks(darkroom: Darkroom, colors: int) -> list[Sentence]:
    photo = darkroom.view.photo
    remarks: list[Sentence] = [] if photo.is_previewed_whole else [("image.previewed", {})]
    if colors < darkroom.values["k"]:
        key = "image.few_colors" if colors == photo.color_count else "image.entry_reserved"
        remarks.append((key, {"count": colors}))
    return remarks


def _offer_png(darkroom: Darkroom) -> None:
    photo, palette = darkroom.view.photo, darkroom.compression().palette
    bar = st.progress(0.0, say("image.repainting"))
    pixels = decode(photo.content)
    result = repaint(pixels, palette, progress=lambda share: bar.progress(share, say("image.repainting")))
    bar.empty()

    sizes = {"size": file_size(len(result.png)), "before": file_size(len(photo.content))}
    error = describe_error(result.error, len(palette) == photo.color_count)
    st.text(say("image.file", width=photo.width, height=photo.height, **sizes))
    st.text(" · ".join(say(key, **values) for key, values in error))
    if not result.is_indexed:
        st.caption(say("image.not_indexed"))
    if len(result.png) > len(photo.content):
        st.caption(say("image.grew"))
    if not darkroom.has_upload:
        st.caption(say("image.credit"))
    name = f"{file_stem(darkroom.name)}-k{len(palette)}.png"
    st.download_button(
        say("image.download"), result.png, name, "image/png", type="primary", on_click="ignore"
    )
