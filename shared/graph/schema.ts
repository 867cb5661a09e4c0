import { z } from "zod";

export const FORMAT_VERSION = 1;

/** Node ids and socket keys are keys of plain objects, and `/` joins ids into paths. */
const key = z
  .string()
  .regex(/^[\w.-]{1,100}$/, "must be letters, digits, dots, dashes or underscores")
  .refine((text) => !(text in Object.prototype), "is a reserved name");

/**
 * By socket type: a number for `number`, `integer` and menus (the option's index); a boolean for
 * `toggle`; a string for `text` and `file` (a path relative to the document); `[x, y]`, `[x, y, z]`;
 * `[red, green, blue, alpha]` in sRGB from 0 to 1, as a picker shows it; for a `ramp` its stops, each
 * position, red, green, blue, alpha, in one flat list; for a `curve` its points, each x, y, likewise.
 */
const valueSchema = z.union([z.number(), z.boolean(), z.string(), z.array(z.number())]);

export const socketRefSchema = z.object({ node: key, socket: key });

export const VALUE_TYPES = ["number", "integer", "toggle", "point", "vector", "color"] as const;

/** What a document says of a socket of its own making: a group's, a control's, a carried value. */
const socketSpecSchema = z.object({
  key,
  label: z.string(),
  /** `any` takes the type of what is wired in. */
  type: z.enum([...VALUE_TYPES, "any", "ramp", "curve", "text", "file"]),
  help: z.string().optional(),
  default: valueSchema.optional(),
  /** The slider's ends. Typed values may lie beyond them. */
  min: z.number().optional(),
  max: z.number().optional(),
  /** The slider moves by ratios. */
  logarithmic: z.boolean().optional(),
  /** Makes an `integer` a menu. */
  options: z.array(z.string()).optional(),
  /** Picks a random sequence: a new node gets a fresh one, and Variations rolls it. */
  seed: z.boolean().optional(),
  /** While unwired it reads what the nearest frame around it lends under this key, such as `position`. */
  implicit: key.optional(),
  /** As an input it needs all items at once; as an output it exists only once its poem has finished. */
  whole: z.boolean().optional(),
  /** As an input it must be known before the run; as an output it is. */
  host: z.boolean().optional(),
});

export const EASINGS = ["linear", "smooth", "ease-in", "ease-out", "hold"] as const;

/** `easing` shapes the way to the next keyframe. */
const keyframeSchema = z.object({ frame: z.number(), value: valueSchema, easing: z.enum(EASINGS) });

const cName = z.string().regex(/^[\p{L}\p{M}\p{N}_$]+$/u, "must be a name in C");

/** One parameter of an imported poem: what the host must know to fill it. */
const poemParameterSchema = z.object({
  name: cName,
  kind: z.enum(["value", "array", "local", "pixels", "image", "camera", "sampler", "unknown"]),
  /** For pixels, as in `quibble_pixels_F`. */
  format: z.enum(["prgb888", "prgba8888", "rgb888", "rgba8888"]).optional(),
  readOnly: z.boolean().optional(),
  /** The scalars in one value or item, where each lies, and the whole size. */
  parts: z.array(z.string()).optional(),
  offsets: z.array(z.int().nonnegative()).optional(),
  bytes: z.int().positive().max(65_536).optional(),
});

const kernelSchema = z.object({
  name: cName,
  /** Of its launch. */
  dimensions: z.int().min(1).max(3),
  parameters: z.array(poemParameterSchema),
});

const nodeSchema = z.object({
  /** A definition's name. Those built into the app start with `@`. */
  type: z.string(),
  label: z.string().optional(),
  /** The frame around it, and which of that frame's slots it is in. */
  parent: key.optional(),
  slot: key.optional(),
  /** From its parent's corner. */
  x: z.number(),
  y: z.number(),
  /** A note's size. Frames fit what they hold. */
  width: z.number().optional(),
  height: z.number().optional(),
  /** By input key. An absent one has its default. */
  values: z.record(key, valueSchema).optional(),
  /** By input key, the output that feeds it. */
  wires: z.record(key, socketRefSchema).optional(),
  /** By input key, sorted by frame. They take the place of the value. */
  keyframes: z.record(key, z.array(keyframeSchema)).optional(),
  /** Where an effect runs among those in its frame: lowest first. */
  order: z.number().optional(),
  /** A control's one socket, the values that a frame carries, or an imported call's arguments. */
  sockets: z.array(socketSpecSchema).optional(),
  /** The ids of a frame's repeatable slots. */
  slots: z.array(key).optional(),
  /** An imported node's text: statements, definitions, what precedes a frame's brace, or a callee's name. */
  code: z.string().optional(),
  /** An imported poem's signature. */
  kernel: kernelSchema.optional(),
  bypassed: z.boolean().optional(),
  collapsed: z.boolean().optional(),
});

const nodesSchema = z.record(key, nodeSchema);

/**
 * Its `@group-input` node offers `inputs`, and its `@group-output` node takes `outputs`. Verses that
 * lie in none of its poems join the frame that the group node is in; its poems run on their own.
 */
export const groupSchema = z.object({
  label: z.string(),
  help: z.string().optional(),
  category: z.string().optional(),
  search: z.array(z.string()).optional(),
  inputs: z.array(socketSpecSchema),
  outputs: z.array(socketSpecSchema),
  nodes: nodesSchema,
});

export const documentSchema = z.object({
  format: z.literal(FORMAT_VERSION),
  title: z.string().optional(),
  description: z.string().optional(),
  /** The size of the picture, in pixels. The view is always 4 units wide, centred on the origin. */
  width: z.int().positive(),
  height: z.int().positive(),
  timeline: z.object({ frameCount: z.int().positive(), framesPerSecond: z.number().positive() }).optional(),
  nodes: nodesSchema,
  /** The document's own groups, by node type. They hide library nodes of that name. */
  groups: z.record(key, groupSchema).optional(),
  /** The document's own scribbles, by file name. Their verses and stanzas are nodes too. */
  scribbles: z.record(key, z.string()).optional(),
});

export type Value = z.infer<typeof valueSchema>;
export type ValueType = (typeof VALUE_TYPES)[number];
export type SocketRef = z.infer<typeof socketRefSchema>;
export type SocketSpec = z.infer<typeof socketSpecSchema>;
export type SocketType = SocketSpec["type"];
export type Keyframe = z.infer<typeof keyframeSchema>;
export type PoemParameter = z.infer<typeof poemParameterSchema>;
export type ImportedKernel = z.infer<typeof kernelSchema>;
export type GraphNode = z.infer<typeof nodeSchema>;
export type Nodes = z.infer<typeof nodesSchema>;
export type Group = z.infer<typeof groupSchema>;
export type GraphDocument = z.infer<typeof documentSchema>;

export const DEFAULT_TIMELINE = { frameCount: 120, framesPerSecond: 30 } as const;
