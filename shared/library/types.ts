import type { Group, SocketSpec } from "../graph/schema";
import type { Diagnostic, OutlineItem, SourceFile } from "../scribble/types";

export interface Socket extends SocketSpec {
  /** On a frame's inner edge: an output is lent to the nodes inside, an input is handed back by them. */
  inner?: boolean;
  /** Repeated for each of the frame's slots, under the key `slot.key`. */
  perSlot?: boolean;
  /** On a node's shape: the slot that this copy belongs to. */
  slot?: string;
  /** It does nothing until wired, so it shows no value. */
  wireOnly?: boolean;
  /** On a node's shape: `type` was `any`, and follows what is wired in. */
  generic?: boolean;
}

/** How one parameter of a verse or stanza, or one variable that a stanza shares, is filled. */
export interface Binding {
  /** Its name in the scribble. */
  name: string;
  /** Its socket's key; for a `size` or `wired`, the key of the input that it tells of. */
  key: string;
  role: "in" | "out" | "inout" | "lends" | "takes" | "size" | "local" | "slot-count" | "backward" | "wired";
  /** The C type, without qualifiers or stars. */
  cType: string;
  keyword: boolean;
  /** An array with an element for each lane. */
  lanes: boolean;
  /** A pointer to a whole buffer. */
  buffer: boolean;
  /** The options in its doc tag, by name. */
  options: Readonly<Record<string, string>>;
}

export interface ScribbleCode extends LibraryItem {
  bindings: Binding[];
  /** The doc comment's other tags, by name, with their text. */
  tags: Readonly<Record<string, string>>;
}

export interface NodeDefinition {
  type: string;
  /** `poem`, `stanza` and `passes` are frames. `host` nodes lie outside poems. */
  kind: "verse" | "stanza" | "poem" | "passes" | "host" | "group";
  label: string;
  help: string;
  /** Without one it is not offered in the palette. */
  category?: string;
  search: string[];
  origin: "built-in" | "user" | "document";
  inputs: Socket[];
  outputs: Socket[];
  /** A frame with several slots: fixed ones by name, or any number of one kind. */
  slots?: { names: string[] } | { repeatable: string };
  /** A frame to which the user adds values: a loop carries them, a choice hands them back. */
  carries?: "loop" | "choice";
  /** It acts beyond its outputs, so it keeps an order. */
  effect?: boolean;
  /** Its point input and output, where a picture wired in is looked up at the distorted point. */
  distorts?: { input: string; output: string };
  /** Extensions that the device must have. */
  requires?: string[];
  code?: ScribbleCode;
  group?: Group;
}

/** A `.qbl` file, or a `.qgroup` file, which holds one group as JSON and is named after its type. */
export interface LibraryFile extends SourceFile {
  origin: NodeDefinition["origin"];
}

/** A piece of library text that generated scribbles can be made of. */
export interface LibraryItem {
  item: OutlineItem;
  file: LibraryFile;
  /** The includes and pragmas of its file, which it may rely on. */
  preamble: readonly LibraryItem[];
}

export interface Library {
  definitions: ReadonlyMap<string, NodeDefinition>;
  /** By `verse name`, `stanza name`, `poem name`, or the bare name of a function, type or macro. */
  items: ReadonlyMap<string, readonly LibraryItem[]>;
  diagnostics: Diagnostic[];
}
