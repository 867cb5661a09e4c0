/** A scribble or header. `path` is its identity and what messages print. */
export interface SourceFile {
  path: string;
  text: string;
}

/** A stretch of one file, as written. */
export interface Location {
  file: string;
  /** From 1. */
  line: number;
  /** From 1, in UTF-16 code units. */
  column: number;
  /** Offsets in UTF-16 code units, as the text editor counts; `end` is exclusive. */
  start: number;
  end: number;
}

export interface DiagnosticNote {
  message: string;
  location?: Location;
}

/** The one record of a problem, for the command line, the canvas and the editor alike. */
export interface Diagnostic {
  severity: "error" | "warning";
  /** Words, such as `unknown-keyword`. */
  code: string;
  message: string;
  location?: Location;
  /** The text of the line at `location`. */
  quote?: string;
  /** The calls that led here, innermost first, and related places. */
  notes?: DiagnosticNote[];
  /** What to try, such as `Did you mean "factor"?`. */
  hint?: string;
  /** The driver's own words, where the message comes from a build. */
  log?: string;
  /** The graph node at fault: its id, after the ids of the group nodes around it, joined by `/`. */
  node?: string;
  /** The key of that node's socket. */
  socket?: string;
}

/** What a device contributes to preprocessing. */
export interface Target {
  /** OpenCL C version, as in `__OPENCL_C_VERSION__`: 120, 200, 300. */
  cVersion: number;
  extensions: readonly string[];
  /** Other predefined macros, such as `__IMAGE_SUPPORT__`. */
  macros?: Readonly<Record<string, string>>;
  /** Its driver compiles a kernel's own body several times over, as PoCL does for a CPU. */
  copiesKernels?: boolean;
}

export interface CompileOptions {
  /**
   * Finds the file that `from` includes as `path` (which may start `QB/`). Every spelling of one
   * file must give the same `SourceFile.path`.
   */
  resolveInclude(path: string, from: string): SourceFile | undefined;
  /**
   * Without one the output suits any device: conditionals on unknown macros around plain C stay in
   * it, and the rest are decided as for plain OpenCL C 1.2.
   */
  target?: Target;
}

export type AddressSpace = "private" | "global" | "constant" | "local";

/** A C type with its typedefs resolved, enough for a host to lay out arguments. */
export type DataType =
  /** `name` is the OpenCL C name: `float`, `uint`, `uchar`, `bool`. Enums are `int`. */
  | { kind: "scalar"; name: string }
  | { kind: "vector"; element: string; length: number }
  | { kind: "array"; element: DataType; length: number }
  | { kind: "struct" | "union"; name?: string; fields: StructField[]; packed: boolean; alignment?: number }
  | { kind: "pointer"; space: AddressSpace; isConst: boolean; target: DataType }
  | { kind: "image"; name: string; access: "read_only" | "write_only" | "read_write" }
  | { kind: "sampler" }
  | { kind: "unknown"; name: string };

export interface StructField {
  name: string;
  type: DataType;
  /** From `__attribute__((aligned(N)))`, in bytes. */
  alignment?: number;
}

export interface KernelParameter {
  name: string;
  /** The type as written, such as `__global float *`. */
  typeText: string;
  type: DataType;
  /** On the pointer that `quibble_pixels_F` stands for: F. Its three companions follow it. */
  pixelFormat?: string;
}

/** A poem, or a plain `__kernel` function. */
export interface Kernel {
  name: string;
  parameters: KernelParameter[];
  location: Location;
}

/** Where a piece of output was written, and the calls that put it there, innermost first. */
export interface Origin {
  location: Location;
  calls: readonly { name: string; location: Location }[];
}

export interface SourceMap {
  /** `line` and `column` count from 1 in the OpenCL C. Without a column: the line's first token. */
  originAt(line: number, column?: number): Origin | undefined;
}

export interface CompiledProgram {
  code: string;
  kernels: Kernel[];
  sourceMap: SourceMap;
  /** Every file that was read, by path. */
  files: ReadonlyMap<string, SourceFile>;
}

export interface CompileResult {
  /** Absent when there is an error. */
  program?: CompiledProgram;
  diagnostics: Diagnostic[];
}

/** One parameter of a definition, as written. */
export interface OutlineParameter {
  name: string;
  /** Without qualifiers, stars or brackets: `float4`. Absent for an untyped parameter. */
  baseType?: string;
  space: AddressSpace;
  isConst: boolean;
  isPointer: boolean;
  /** The text between the brackets of `name[…]`. */
  arrayLength?: string;
  /** The text of a keyword's default. Positionals have none. */
  defaultText?: string;
  location: Location;
}

/** One thing at file scope, read without preprocessing or following includes. */
export interface OutlineItem {
  /** `declaration` is a function, type or variable; `conditional` a whole `#if` … `#endif`. */
  kind: "verse" | "stanza" | "poem" | "declaration" | "macro" | "conditional" | "include" | "directive";
  /** The names that it defines; for an include, its path. */
  names: string[];
  /** The definitions that it calls. */
  calls: { kind: "verse" | "stanza"; name: string }[];
  /** Every other identifier in it, once each. */
  mentions: string[];
  /** A definition's parameters, positionals first. */
  parameters: OutlineParameter[];
  /** The comment directly above it, markers included. */
  comment?: string;
  /** The item without its comment. */
  location: Location;
}

export interface Outline {
  items: OutlineItem[];
  diagnostics: Diagnostic[];
}
