"""The image page: k-means chooses a photo's palette."""

from collections.abc import Mapping

import numpy as np
import streamlit as st

from clustering.data.names import file_stem
from clustering.declaration.algorithm import SEED, new_seed
from clustering.errors import InputError
from clustering.images.decoding import MOST_MEGAPIXELS, decode, pixel_count
from clustering.images.palette import MOST_COLORS, TOLERANCE
from clustering.images.photo import SAMPLE_FILE, open_photo
from clustering.images.repainting import Repainted, repaint
from clustering.images.view import Compression, PhotoView, describe_error, file_size
from clustering.locales import Sentence
from clustering.parameters import Choice, Number, Values
from clustering.server.files import File
from clustering.server.memory import counted
from clustering.ui.controls import describe_parameters
from clustering.ui.figures import describe_figures
from clustering.ui.live_player import mount
from clustering.ui.parts import with_status
from clustering.ui.protocol import Change
from clustering.ui.session import read_address, say, session, visitor
from clustering.ui.sessions import NamedFile, Session
from clustering.ui.storage import upload_button

PAGE = "image"
PARAMETERS = (
    Number("k", default=8, least=2, most=MOST_COLORS, slider=(2, MOST_COLORS, 1)),
    Choice("init", options=("merged", "k-means++", "random", "uniform")),
    Number("max_iter", default=300, least=1, most=300, rare=True),
    Number("tol", default=TOLERANCE, least=0, most=1, rare=True),
    SEED,
)
PHOTO = Choice("photo", options=("sample", "upload"))
SAMPLE = NamedFile(SAMPLE_FILE.name, File(SAMPLE_FILE.read_bytes))
LONGEST_NAME = 28
STATUS_WIDTH = 680  # on a phone, it then takes a row of its own
BYTES_PER_PIXEL = 20  # while a photo is decoded or repainted
VIEW_BYTES = 5_000_000
_KEY = "image_player"


def show_compression() -> None:
    own = session()
    if (query := read_address(PAGE)) is not None:
        _follow_link(query)
    if arrived := own.arrived.get("photo"):
        try:
            _view(own, arrived)
            own.photo, own.visitor.problems = arrived, []
        except InputError as problem:
            own.visitor.refuse_file(problem.with_traceback(None), InputError("image.kept"))
        own.arrived.pop("photo", None)
    _show_toolbar()
    _show_player()


def _follow_link(query: Values) -> None:
    user = visitor()
    user.problems, user.page_settings[PAGE] = [], {}
    user.choose_on_page(PAGE, PARAMETERS, query)
    if user.parse([PHOTO], query).get(PHOTO.name) == "upload" and not session().photo:
        user.problems.append(InputError("image.upload_missing"))


def _view(own: Session, photo: NamedFile | None = None) -> PhotoView:
    file = (photo or own.photo or SAMPLE).file

    def open_view() -> PhotoView:
        return counted(PhotoView(open_photo(file.content)), VIEW_BYTES)

    return own.visitor.cache.get("photo", ("photo", file.id), open_view, _memory(file))


def _compression(own: Session) -> Compression:
    view, values = _view(own), own.visitor.page_values(PAGE, PARAMETERS)
    key = ("compression", (own.photo or SAMPLE).file.id, repr(values))
    return own.visitor.cache.get("compression", key, lambda: view.compress(values))


def _repainted(own: Session) -> Repainted:
    """The whole photo, with the settings as they are now."""
    own.use()
    file, palette = (own.photo or SAMPLE).file, _compression(own).palette

    def work() -> Repainted:
        result = repaint(decode(file.content), palette)
        return counted(result, len(result.png))

    return own.visitor.cache.get("repainted", ("repainted", file.id, palette.tobytes()), work, _memory(file))


def _memory(photo: File) -> int:
    return BYTES_PER_PIXEL * pixel_count(photo.content)


def _show_toolbar() -> None:
    def use_sample() -> None:
        session().photo, visitor().problems = None, []

    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        st.title(say("image.title"), anchor=False, width="content")
        with st.container(horizontal=True, vertical_alignment="center", width=STATUS_WIDTH):
            if photo := session().photo:
                st.text(photo.name[:LONGEST_NAME] + "…" * (len(photo.name) > LONGEST_NAME))
                st.button(say("image.use_sample"), on_click=use_sample)
            else:
                st.caption(say("image.credit"))
        upload_button("photo", say("page.upload"))
        if st.button(say("page.download"), icon=":material/download:"):
            st.dialog(say("image.download_title"))(_offer_png)()


@st.fragment
@with_status
def _show_player() -> None:
    own, values = session(), visitor().page_values(PAGE, PARAMETERS)
    compression = _compression(own)
    pane = describe_figures(PAGE, compression.scene, compression.figures, visitor()) | {
        "remarks": _remarks(len(compression.palette), values["k"]),
        "colors": np.arange(len(compression.palette)),
        "limit": MOST_MEGAPIXELS,
        "controls": describe_parameters(PARAMETERS, values),
        "canReshuffle": True,
        "sceneId": repr((own.photo and own.photo.file.id, values)),  # the same after a reload
    }
    link = visitor().page_settings.get(PAGE, {}) | ({PHOTO.name: "upload"} if own.photo else {})
    mount(_KEY, [pane], link, _apply)


def _apply(changes: Mapping[str, Change]) -> None:
    if change := changes.get("a"):
        user, settings = visitor(), dict(change.get("settings", {}))
        if change.get("reshuffle"):
            settings["seed"] = str(new_seed())
            # The merged start is so near the end that every run from it looks the same.
            if settings.get("init", user.page_values(PAGE, PARAMETERS)["init"]) == "merged":
                settings["init"] = "random"
        user.move_on()
        user.choose_on_page(PAGE, PARAMETERS, settings)


def _remarks(colors: int, k: int) -> list[Sentence]:
    photo = _view(session()).photo
    remarks: list[Sentence] = [] if photo.is_previewed_whole else [("image.previewed", {})]
    if colors < k:
        key = "image.few_colors" if colors == photo.color_count else "image.entry_reserved"
        remarks.append((key, {"count": colors}))
    return remarks


@with_status
def _offer_png() -> None:
    own, place = session(), st.empty()  # which takes away the last dialog's button at once
    place.caption(say("image.repainting"))
    photo, colors, result = _view(own).photo, len(_compression(own).palette), _repainted(own)
    sizes = {"size": file_size(len(result.png)), "before": file_size(len(photo.content))}
    error = describe_error(result.error, colors == photo.color_count)
    with place.container():
        st.text(say("image.file", width=photo.width, height=photo.height, **sizes))
        st.text(" · ".join(say(key, **values) for key, values in error))
        if not result.is_indexed:
            st.caption(say("image.not_indexed"))
        if len(result.png) > len(photo.content):
            st.caption(say("image.grew"))
        if not own.photo:
            st.caption(say("image.credit"))
        name = f"{file_stem((own.photo or SAMPLE).name)}-k{colors}.png"
        st.download_button(
            say("image.download"),
            lambda: _repainted(own).png,
            name,
            "image/png",
            type="primary",
            on_click="ignore",
        )
