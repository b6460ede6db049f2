// The types that the player's parts share. Only `tsc` reads this file.

type Axes = import("./plot/axes.js").Axes;
type ClusterColors = import("./run/colors.js").ClusterColors;
type Connection = import("./server/connection.js").Connection;
type Drawing = import("./plot/drawing.js").Drawing;
type Player = import("./player.js").Player;
type SavedViews = import("./storage/saved_views.js").SavedViews;
type Theme = ReturnType<typeof import("./run/theme.js").readTheme>;
type Timeline = import("./run/timeline.js").Timeline;
type Transport = import("./controls/transport.js").Transport;
type View = import("./plot/axes.js").View;
type Words = import("./run/words.js").Words;
type Timer = ReturnType<typeof setTimeout> | undefined;
type Texts = Record<string, string>;
type Attributes = Record<string, unknown> & { [Name in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Name]) => void };

// A pane with its points and scene, whether they came with it or were here already.
interface Pane extends Py.Pane { cloud: Py.PackedCloud; scene: Py.PackedScene }
interface Style { words: Words; theme: Theme; colors: ClusterColors }
// The run on screen. Each message makes a new one.
interface Run extends Style { id: string; cloud: Py.PackedCloud; timeline: Timeline }

// `byHand` says that the change comes from things placed on the plot.
type Ask = (change: Py.Change, how?: { dragging?: boolean; byHand?: boolean }) => void;
interface Actions { ask: Ask; act(action: Py.Action): void; redraw(): void }
// Asks Python for a tab's answers. Returns a function that cancels; otherwise `onEnd` follows the last answer.
type Question = (tab: string, query: string[][], onAnswer: (reply: Reply) => void, onEnd: () => void) => () => void;
interface ConnectedPage {
  isOnline(): boolean;
  fetchFile(id: string): Promise<Uint8Array | null>;
  show(panes: Pane[], isLatest: boolean, comparison: Py.Compared | null): void;
  showBusy(isBusy: boolean): void;
}
type Block = Py.Answer["blocks"][number];
interface Reply { answer: Py.Answer | Py.Quiz; texts: Py.Texts }

type XY = number[];
type Rows = number[][];
type Shapes = [layer: Pick<Py.Layer, "kind" | "style"> & Partial<Py.Layer>, rows: Rows];
// Shapes have moved a share `glide` of the way from frame `from`, in a move that takes `duration` ms.
interface Motion { from: number; glide: number; duration: number }
interface ShapeContext { view: Pick<View, "toScreen" | "scale">; colors: ClusterColors; words: Words; xy: Py.Floats; radius: number }
type PointLook = Pick<Py.Look, "scale" | "opacity"> & { shape: Py.Look["shape"] | "halo" };
type PathContext = Pick<CanvasRenderingContext2D, "beginPath" | "moveTo" | "lineTo" | "rect" | "arc" | "rotate" | "fill" | "stroke" | "fillStyle" | "strokeStyle" | "lineWidth" | "globalAlpha">;
interface Points { scene: Pick<Py.PackedScene, "looks" | "looksPerCluster">; codes: Py.Integers; lookCounts: Int32Array; version: number }
type PointColors = Pick<ClusterColors, "distinct" | "indexOf">;
interface Sprites { made: (Int32Array | null)[]; make(index: number): Int32Array }
interface PlotEvents {
  redraw(): void;
  mayDragMarkers(): boolean;
  onClick(place: XY, point: number | null): void;
  onMarkerClick(point: number | null): void;
  onMarkerDrag(setting: string, places: XY[], dragging: boolean): void;
}

type Button = [text: string, click: () => void];
type Settle = (isRight: boolean | null, ...remarks: Py.Sentence[]) => void;
interface Guess {
  buttons?: Button[];
  click(place: XY, point: number | null): void;
  press(event: KeyboardEvent): boolean;
  status?(): Py.Sentence[];
  layers(isRevealed: boolean): Shapes[];
}
interface OpenPuzzle { index: number; frame: number; verdict?: Py.Sentence[] }
interface PredictState { marks: [number, boolean | null][]; open: OpenPuzzle | null }
interface SavedView extends Omit<Py.Opening, "id"> { predict?: PredictState | null; linkId?: string }

// It may return a sentence to leave on show. `report` shows progress, and `signal` aborts if the user cancels.
type MenuAction = (task: { signal: AbortSignal; report(sentence: Py.Sentence, share?: number): void }) => Promise<Py.Sentence | undefined>;

// ui/storage.py
interface StoredFile { id: string; name: string }
type Documents = Record<string, { id: string } | null>;
interface TabState { tab: string; files: string[]; documents: Documents; hasUnsaved: boolean }
interface Channel { wanted: string[]; language: string; texts: Texts }
interface Server extends Channel { session: string }
interface StorageData { session: string; revision: number; handled: number; address: [string, string] | null; state?: TabState; channel?: Channel }
interface StorageMessage { greeting?: object; documents?: Documents; lacks?: string[]; upload?: [kind: string, file: StoredFile] }

// As much of Streamlit and Plotly as the player uses.
interface Component<Data> { data: Data; parentElement: HTMLElement; setStateValue(name: string, value: unknown): void }
interface PlotlyAxis { range: number[]; _length: number; d2p(value: number): number; p2d(pixels: number): number }
interface PlotlyNode extends HTMLDivElement { _fullLayout: { xaxis: PlotlyAxis; yaxis: PlotlyAxis }; on(event: string, act: () => void): void }
declare const Plotly: { react(node: Element, traces: object[], layout: object, config: object): void; purge(node: Element): void };
