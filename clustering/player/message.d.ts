// What Python and the player send each other, under the names of Python's records, where the fields are explained.
// tests/test_protocol.py fails if the two sides differ.

declare namespace Py {
  type Floats = Float64Array;
  type Integers = Uint8Array | Uint16Array | Uint32Array | Float64Array; // packing.py sends any other as floats
  type Sentence = [key: string, values?: Record<string, Words>];
  type Words = Sentence | string | number;
  type Texts = Record<string, Record<string, string>>; // by topic and name
  type File = { $file: string }; // a part too large to come with the message. A smaller one is already unpacked.

  // ui/protocol.py
  interface Message { panes: Pane[]; answers: string | null; comparison: Compared | null }
  interface Compared { algorithms: Record<string, string>; texts: Texts; agreement: Agreement | null }
  interface Agreement { marks: Integers[]; of: number }
  interface Pane {
    topic: string; language: string; texts: Texts; palettes: Record<string, string[]>;
    problems: string[]; remarks: Sentence[]; controls: Control[]; limit: number; canReshuffle: boolean;
    tabs: string[]; axes: string[]; colors: Integers;
    cloudId: string; sceneId: string; cloud?: PackedCloud | File; scene?: PackedScene | File;
    runId?: string | null; coordinatesId?: string; progress?: Progress | null; offer?: Offer | null;
    canDraw?: boolean; canUndo?: boolean; listing?: Listing; fileStem?: string; mostGifFrames?: number;
    opening?: Opening | null; share?: Sharing; predict?: string | null; lesson?: LessonPlace;
  }
  interface PackedCloud {
    drawn: boolean; xy: Floats; box: Floats; rows: Integers; numbered: boolean; isFlat: boolean;
    scaling: [Floats, Floats] | null; dates: boolean[]; names: string[] | null;
    classNames: string[]; classes: Integers | null;
  }
  interface PackedScene extends PackedTimeline { summary: Sentence[]; chart: Chart | null; figures?: PackedFigure[] }
  interface Control {
    name: string; value: string; rare: boolean; shown: boolean; numeric: boolean;
    options?: string[]; picks?: "places" | "points" | null; slider?: Slider; suggestion?: string;
  }
  interface Slider { min: number; max: number; step: number }
  interface Progress { state: string; seconds: number; steps: number }
  interface Offer { says: Sentence; settings?: Record<string, string>; again?: boolean }
  interface Sharing {
    query: Record<string, string>; isSample: boolean;
    added: number | null; lessons: [string, string][]; addingTo: string | null;
  }
  interface LessonPlace { name: string; title: string; text: string; place: number; count: number; wantsView: boolean }
  interface Request { id: string; sides: Record<string, Change>; dragging: boolean; sent: number; has: string[] }
  interface Change {
    settings?: Record<string, string>; edits?: Edit[]; reshuffle?: boolean; stop?: boolean; again?: boolean;
    algorithm?: string; scene?: number; view?: Record<string, string>; add?: NewScene;
  }
  interface Edit {
    tool: "point" | "spray" | "erase" | "move" | "clear" | "undo"; coordinatesId?: string;
    stroke?: number; label?: string; row?: number; places?: number[][]; pixel?: number; radius?: number;
  }
  interface NewScene { lesson: string; text: string; view: Record<string, string> }

  // ui/opening.py and export/listing.py
  interface Opening { step: number | null; tab: string | null; points: number[]; zoom: Zoom | null; id: string }
  type Zoom = number[];
  interface Listing { id: string; functions: Function[]; lit: Record<string, number[]> }
  interface Function { file: string; start: number; lines: [string, string][][] }

  // timeline/
  interface PackedTimeline {
    looks: Look[]; looksPerCluster: number; frames: Frame[]; stepsPerSecond: number; editFrame: number | null;
    classNames: string[]; blend: Blend; tables: Table[]; tableShare: number;
    rows: Integers; codes: Integers; largestCode: number; ends: Integers; layers: Layer[];
  }
  interface Blend { clusters: number; levels: number }
  interface Frame { says: Sentence[]; lines: number[]; chapter: boolean; cursor: [number, number] | null; table: number | null }
  interface Look {
    name: string | null; shape: "dot" | "ring" | "square" | "diamond" | "cross" | "outlined";
    scale: number; opacity: number; on_top: boolean;
  }
  interface Layer {
    kind: "markers" | "circles" | "ellipses" | "stencils" | "segments" | "arrows" | "lines" | "polygons" | "texts" | "spots" | "tooltips";
    style: string; name: string | null; glides: boolean; on_chart: boolean; follows_pointer: boolean;
    sets: string | null; stencil: [Floats, Floats] | null; stencil_axis: number;
    words: Words[]; rows: Integers | Floats; spans: Integers;
  }
  interface Chart {
    title: Sentence; traces: Record<string, unknown>[]; layout: Record<string, unknown>;
    handle: Handle | null; wide: boolean;
  }
  interface Handle { sets: string; y: number; label: Words; stops: [number, string][] }
  interface Table { title: Sentence | null; header: (Words | Cell)[]; rows: Row[] }
  interface Row { cells: (Words | Cell)[]; cluster: number; key: string | number | null; style: "" | "lit" | "strong" | "faint" }
  interface Cell { words: Words; style: "lit" | "miss" | "strong" | "faint" }
  interface PackedFigure { title: Sentence; shots: Shot[]; size: [number, number] | null; is_main: boolean; placeUnits: number }
  interface Shot { note: Sentence | null; picture: Picture | null; swatches: Uint8Array | null; places: Integers | null }
  interface Picture { id: string; png: Uint8Array<ArrayBuffer> | null }

  // tabs/
  interface Answer { blocks: (Note | Table | Figure | Gallery)[]; progress: number | null; layers: Layer[] }
  interface Action { settings: Record<string, string>; plays: boolean }
  interface Note { says: Words[]; button: [Words, Action] | null }
  interface Figure { chart: Chart; picks: Pick[]; layers: Layer[]; height: number }
  interface Pick { x: number; y: number | null; label: Words; action: Action }
  interface Gallery { xy: Floats; tiles: Tile[] }
  interface Tile { colors: Integers; caption: Words; action: Action; is_current: boolean }
  interface Quiz extends Answer { puzzles: Puzzle[] }
  interface Puzzle { frame: number; asks: Sentence[]; answer: Place | YesOrNo | Pair; why: Sentence[]; pointers: Layer[] }
  interface Place { xy: [number, number]; tolerance: number; start: [number, number]; kind: "place" }
  interface YesOrNo { yes: boolean; kind: "yes_or_no" }
  interface Pair { group_of: Integers; names: Words[]; apart: Floats; right: number[][]; kind: "pair" }
}
