import type { SocketType } from "../graph/schema";
import type { NodeDefinition, Socket } from "./types";

/** The options of a poem's `domain` menu, by index. */
export const DOMAINS = ["canvas", "input", "items", "grid", "volume", "once"] as const;
export type DomainKind = (typeof DOMAINS)[number];

/** The inputs that give a poem's size, for each domain. */
export const DOMAIN_INPUTS: Record<DomainKind, string[]> = {
  canvas: [],
  input: [],
  items: ["count"],
  grid: ["width", "height"],
  volume: ["width", "height", "depth"],
  once: [],
};

export const CHART_STYLES = ["Line", "Scatter", "Histogram", "Bars"] as const;

function socket(key: string, label: string, type: SocketType, help: string, more?: Partial<Socket>): Socket {
  return { key, label, type, help, ...more };
}

function size(key: string, label: string, help: string, initial: number, max: number): Socket {
  return socket(key, label, "integer", help, {
    host: true,
    default: initial,
    min: 1,
    max,
    logarithmic: true,
  });
}

const HOST = { host: true };
const LENT = { inner: true };
const WHOLE = { whole: true };
const WHOLE_WIRE = { whole: true, wireOnly: true };

type Draft = Pick<NodeDefinition, "type" | "label" | "help"> & Partial<NodeDefinition>;

const DRAFTS: Draft[] = [
  {
    type: "@poem",
    kind: "poem",
    label: "Poem",
    category: "Structure",
    search: ["kernel", "frame", "pass", "program"],
    help: "Runs the nodes inside it once for every pixel or item, all at the same time. A poem is one kernel.",
    inputs: [
      socket("domain", "For each", "integer", "What the poem runs over.", {
        host: true,
        default: 0,
        options: [
          "Pixel",
          "Item of my input",
          "Item in a list",
          "Cell in a grid",
          "Cell in a volume",
          "Run (just once)",
        ],
      }),
      size("count", "Items", "How many items there are.", 100_000, 100_000_000),
      size("width", "Width", "Cells across.", 256, 4096),
      size("height", "Height", "Cells down.", 256, 4096),
      size("depth", "Depth", "Cells from front to back.", 32, 512),
    ],
    outputs: [
      socket(
        "position",
        "Position",
        "point",
        "Where this pixel is: x from −2 to 2, y growing downward.",
        LENT,
      ),
      socket("uv", "Fraction", "point", "How far across and down this pixel is, from 0 to 1.", LENT),
      socket("cell", "Cell", "vector", "This item's column, row and layer, counted from 0.", LENT),
      socket("index", "Index", "integer", "This item's number, counted from 0.", LENT),
    ],
  },
  {
    type: "@passes",
    kind: "passes",
    label: "Passes",
    category: "Structure",
    search: ["repeat poems", "iterate", "loop", "steps", "ping-pong"],
    help: "Runs the poems inside it several times. Each pass starts from what the last one handed back.",
    carries: "loop",
    inputs: [size("count", "Passes", "How many times to run.", 10, 1000)],
    outputs: [socket("pass", "Pass", "integer", "This pass's number, from 0.", { ...LENT, ...HOST })],
  },
  {
    type: "@formula",
    kind: "verse",
    label: "Formula",
    category: "Maths",
    search: ["expression", "equation", "calculate", "type", "function"],
    help: "Works out what you type, such as sin(x*3)+y. Each name in it becomes a socket.",
    inputs: [socket("formula", "Formula", "text", "The formula.", { ...HOST, default: "sin(x*3) + y" })],
    outputs: [socket("result", "Result", "number", "The formula's value.")],
  },
  {
    type: "@calculate",
    label: "Size formula",
    category: "Structure",
    search: ["expression", "count", "length", "ceil"],
    help: "Works out a size or a count before anything runs, with + − * /, min, max, floor, ceil, pow, sqrt and log2.",
    inputs: [socket("formula", "Formula", "text", "The formula.", { ...HOST, default: "ceil(n / 2)" })],
    outputs: [socket("result", "Result", "number", "The formula's value.", HOST)],
  },
  {
    type: "@size",
    label: "Size of",
    category: "Structure",
    search: ["dimensions", "resolution", "length", "canvas", "width", "height"],
    help: "The size of a picture or a list. With nothing wired in, the size of the canvas.",
    inputs: [socket("items", "Of", "any", "What to measure.", WHOLE_WIRE)],
    outputs: [
      socket("width", "Width", "integer", "Items across.", HOST),
      socket("height", "Height", "integer", "Items down.", HOST),
      socket("depth", "Depth", "integer", "Items from front to back.", HOST),
      socket("count", "Count", "integer", "All items.", HOST),
    ],
  },
  {
    type: "@length",
    label: "Use as size",
    category: "Structure",
    search: ["read back", "computed length", "count"],
    help: "Turns a whole number that a poem worked out into a size for later poems.",
    inputs: [socket("value", "Number", "integer", "The first item is used.", WHOLE_WIRE)],
    outputs: [socket("length", "Size", "integer", "That number.", HOST)],
  },
  {
    type: "@viewer",
    label: "Viewer",
    category: "In and out",
    search: ["show", "display", "output", "screen", "result", "picture", "preview"],
    help: "Shows a picture. This is the picture that you export.",
    inputs: [socket("picture", "Picture", "color", "The colour of each pixel.", WHOLE_WIRE)],
  },
  {
    type: "@output",
    label: "Output",
    category: "In and out",
    search: ["result", "number", "named", "print", "column"],
    help: "Shows a number or a list, and gives it to exports and the command line under this node's name.",
    inputs: [socket("value", "Value", "any", "A number or a list.", WHOLE_WIRE)],
  },
  {
    type: "@chart",
    label: "Chart",
    category: "In and out",
    search: ["graph", "plot", "line", "scatter", "histogram", "bars"],
    help: "Draws a list of numbers as a chart.",
    inputs: [
      socket("style", "Style", "integer", "The kind of chart.", { ...HOST, options: [...CHART_STYLES] }),
      socket("y", "Values", "number", "The heights.", WHOLE_WIRE),
      socket("x", "Across", "number", "Where each value stands. Unwired, they stand in order.", WHOLE_WIRE),
    ],
  },
  {
    type: "@photo",
    label: "Photo",
    category: "In and out",
    search: ["image", "picture", "file", "load", "png", "jpeg", "texture"],
    help: "A PNG, JPEG, WebP or TIFF file.",
    inputs: [socket("file", "File", "file", "The picture to read.", HOST)],
    outputs: [socket("picture", "Picture", "color", "Its pixels.", WHOLE)],
  },
  {
    type: "@table",
    label: "Table",
    category: "In and out",
    search: ["csv", "tsv", "spreadsheet", "data", "column", "load"],
    help: "One column of numbers from a CSV or TSV file.",
    inputs: [
      socket("file", "File", "file", "The table to read.", HOST),
      socket("column", "Column", "text", "The column's header. Empty picks the first with numbers.", HOST),
    ],
    outputs: [socket("values", "Values", "number", "The column's numbers.", WHOLE)],
  },
  {
    type: "@control",
    label: "Control",
    category: "In and out",
    search: ["slider", "parameter", "knob", "setting", "input"],
    help: "A named value that appears in the Play view and can be set from the command line.",
  },
  {
    type: "@time",
    label: "Time",
    category: "In and out",
    search: ["animate", "clock", "frame", "seconds", "loop"],
    help: "Where the time bar stands.",
    outputs: [
      socket("seconds", "Seconds", "number", "Time since the start.", HOST),
      socket("frame", "Frame", "integer", "The frame's number, from 0.", HOST),
      socket("phase", "Loop", "number", "Goes from 0 to 1 once per loop of the time bar.", HOST),
    ],
  },
  {
    type: "@pointer",
    label: "Pointer",
    category: "In and out",
    search: ["mouse", "cursor", "touch", "draw", "click"],
    help: "Where the pointer is on the picture.",
    outputs: [
      socket("position", "Position", "point", "The pointer's place.", HOST),
      socket("pressed", "Pressed", "toggle", "Whether its button is down.", HOST),
    ],
  },
  {
    type: "@feedback",
    label: "Feedback",
    category: "In and out",
    search: ["state", "previous frame", "simulation", "memory", "delay"],
    help: "Keeps a picture or a list from one frame to the next.",
    inputs: [
      socket("start", "Start", "any", "The state in the first frame. It sets the size.", WHOLE_WIRE),
      socket("next", "Next", "any", "The state for the next frame.", WHOLE_WIRE),
    ],
    outputs: [socket("state", "State", "any", "The state in this frame.", WHOLE)],
  },
  {
    type: "@note",
    label: "Note",
    category: "Structure",
    search: ["comment", "text", "sticky", "label"],
    help: "Words on the canvas. It does not affect the result.",
    inputs: [socket("text", "Text", "text", "What the note says.", HOST)],
  },
  {
    type: "@definitions",
    label: "Definitions",
    help: "All of an imported scribble but its poems: includes, functions, verses and stanzas. Only the poems wired to it see them.",
    outputs: [socket("definitions", "Definitions", "text", "For the poems that use them.", HOST)],
  },
  {
    type: "@code-poem",
    kind: "poem",
    label: "Imported poem",
    help: "A poem or kernel from a file. What it holds runs in the numbered order, once for each work item.",
  },
  {
    type: "@kernel",
    label: "Included poem",
    help: "Runs a poem that the definitions bring, such as one from the standard library.",
    effect: true,
  },
  { type: "@code", kind: "verse", label: "Code", help: "Plain OpenCL C.", effect: true },
  {
    type: "@code-frame",
    kind: "stanza",
    label: "Block",
    help: "A loop, a branch or a block of plain OpenCL C, around the nodes in it.",
    effect: true,
  },
  {
    type: "@verse-call",
    kind: "verse",
    label: "Verse",
    help: "Calls a verse of the definitions. Each argument is a slider or an expression in C.",
    effect: true,
  },
  {
    type: "@stanza-call",
    kind: "stanza",
    label: "Stanza",
    help: "Calls a stanza of the definitions, which decides how the nodes in it run.",
    effect: true,
  },
  { type: "@group-input", label: "Group inputs", help: "What the group is given." },
  { type: "@group-output", label: "Group outputs", help: "What the group gives." },
];

/** The nodes that the app carries out itself. */
export const HOST_NODES: readonly NodeDefinition[] = DRAFTS.map((draft) => ({
  kind: "host",
  origin: "built-in",
  search: [],
  inputs: [],
  outputs: [],
  ...draft,
}));
