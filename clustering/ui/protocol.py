"""What Python and the player send each other. `player/message.d.ts` declares the same for JavaScript."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, Required, TypedDict

from clustering.arrays import Floats, Integers
from clustering.export.listing import Listing
from clustering.locales import Sentence
from clustering.server.files import File
from clustering.timeline.panels import Chart
from clustering.timeline.timeline import PackedTimeline
from clustering.ui.opening import Opening

type Texts = dict[str, dict[str, str]]  # by topic and name
type PackedFigure = dict[str, Any]  # from `Figure.describe`


class Message(TypedDict):
    panes: list[Pane]  # one for each player on the page
    answers: str | None  # the id of the last request that was applied
    comparison: Compared | None


class Compared(TypedDict):
    algorithms: dict[str, str]  # their titles, by name
    texts: Texts
    agreement: Agreement | None  # None until both runs have a result


class Agreement(TypedDict):
    marks: list[Integers]  # the points on which the runs differ, by place in each side's cloud
    of: int


class Pane(TypedDict):
    """All that one player shows."""

    topic: str
    language: str
    texts: Texts
    palettes: Mapping[str, Sequence[str]]
    problems: list[str]
    remarks: list[Sentence]
    controls: list[Control]
    limit: int
    canReshuffle: bool
    tabs: list[str]
    axes: list[str]
    colors: Integers  # a palette index for each cluster
    cloudId: str
    sceneId: str
    cloud: NotRequired[PackedCloud | File]  # these two are left out if the browser has them
    scene: NotRequired[PackedScene | File]
    runId: NotRequired[str | None]  # for tabs and exports, once there is a result
    coordinatesId: NotRequired[str]  # the same while points are drawn and erased
    progress: NotRequired[Progress | None]
    offer: NotRequired[Offer | None]
    canDraw: NotRequired[bool]
    canUndo: NotRequired[bool]
    listing: NotRequired[Listing]
    fileStem: NotRequired[str]
    mostGifFrames: NotRequired[int]
    opening: NotRequired[Opening | None]
    share: NotRequired[Sharing]
    predict: NotRequired[str | None]  # the name of predict mode's switch, if there are questions
    lesson: NotRequired[LessonPlace]


class PackedCloud(TypedDict):
    drawn: bool
    xy: Floats
    box: Floats  # left, bottom, right and top
    rows: Integers
    numbered: bool
    isFlat: bool
    scaling: tuple[Floats, Floats] | None
    dates: Sequence[bool]
    names: list[str] | None
    classNames: list[str]
    classes: Integers | None  # each point's + 1. 0 is no class, or one too many to have a colour of its own.


class PackedScene(PackedTimeline):
    summary: list[Sentence]
    chart: Chart | None
    figures: NotRequired[list[PackedFigure]]


class Control(TypedDict):
    name: str
    value: str  # spelt as in a link
    rare: bool
    shown: bool
    numeric: bool
    options: NotRequired[Sequence[str]]
    picks: NotRequired[Literal["places", "points"] | None]
    slider: NotRequired[Slider]
    suggestion: NotRequired[str]


class Slider(TypedDict):
    min: float
    max: float
    step: float


class Progress(TypedDict):
    state: str
    seconds: int
    steps: int


class Offer(TypedDict, total=False):
    """A button that leads out of a problem: its words, and the change that it asks for."""

    says: Required[Sentence]
    settings: dict[str, str]
    again: bool


class Sharing(TypedDict):
    query: dict[str, str]
    isSample: bool
    added: int | None  # the number of the scene that was just added to a lesson
    lessons: list[tuple[str, str]]  # names and titles
    addingTo: str | None


class LessonPlace(TypedDict):
    name: str
    title: str
    text: str
    place: int
    count: int
    wantsView: bool


class Request(TypedDict):
    id: str
    sides: dict[str, Change]  # "a", and on the compare page "b"
    dragging: bool
    sent: int  # how often, since Streamlit ignores a value that is the same as the last
    has: list[str]  # the ids of the clouds and scenes on screen


class Change(TypedDict, total=False):
    settings: dict[str, str]
    edits: list[Edit]
    reshuffle: bool
    stop: bool
    again: bool
    algorithm: str  # on the compare page
    scene: int  # of the lesson, to go to
    view: dict[str, str]  # the step, tab and zoom, for a lesson that `wantsView`
    add: NewScene


class Edit(TypedDict, total=False):
    tool: Required[Literal["point", "spray", "erase", "move", "clear", "undo"]]
    coordinatesId: str
    stroke: float  # the same for all parts of one stroke
    label: str
    row: int  # to move
    places: list[list[float]]
    pixel: float  # these two are in the plot's units
    radius: float


class NewScene(TypedDict):
    lesson: str
    text: str
    view: dict[str, str]
