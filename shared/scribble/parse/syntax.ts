/**
 * What the parser learns. There is no tree of expressions and statements: OpenCL C is printed from
 * its own tokens, and the few that expansion must act on carry a `Mark`.
 */
import type { Token } from "../token";
import type { AddressSpace, DataType } from "../types";
import type { DefinitionKind } from "../words";

/** A stretch of tokens; `to` is exclusive. */
export interface Range {
  tokens: readonly Token[];
  from: number;
  to: number;
}

export interface QualifiedType {
  type: DataType;
  space: AddressSpace;
  isConst: boolean;
}

export interface Scope {
  parent: Scope | undefined;
  /** Tags are entered as `struct name`. */
  names: Map<string, Variable> | undefined;
  /** The slots of the splits that stand directly in it. */
  splits: number[] | undefined;
  /** For the outermost scope of a block, how many other blocks enclose it in its text; otherwise -1. */
  blockDepth: number;
}

/** A place in a definition, for looking names up: only what has a lower slot was written before it. */
export interface Site {
  scope: Scope | undefined;
  variables: number;
  splits: number;
}

/** Anything that a definition declares: a parameter, variable, type, tag or enumerator. */
export interface Variable {
  kind: "variable";
  name: string;
  token: Token;
  /** Its number among its definition's variables. */
  slot: number;
  /** Set for a typedef. */
  meaning: QualifiedType | undefined;
  /** Declared only in branches that the assumed device skips. */
  dormant: boolean;
}

export interface Reference {
  kind: "reference";
  name: string;
  token: Token;
  site: Site;
  /** Whether it is for the driver to complain if nothing declares it. */
  lenient: boolean;
  dormant: boolean;
}

export interface Label {
  name: string;
  /** Where it is defined. */
  token: Token | undefined;
  slot: number;
}

/** Which jumps have a target within the body or block at hand. */
export interface Jumps {
  canBreak: boolean;
  canContinue: boolean;
}

/** A statement that expansion replaces. */
interface Replaced {
  /** The stream index just past it. */
  end: number;
  jumps: Jumps;
  /** Whether it stands directly in braces, rather than under an `if` or a loop. */
  direct: boolean;
  /** Whether a label comes just before it, which C does not allow of a declaration. */
  labelled: boolean;
}

export interface Split extends Replaced {
  kind: "split";
  token: Token;
  site: Site;
  slot: number;
}

export interface Argument extends Range {
  /** The token that messages point at. */
  token: Token;
  /** Set when it is just a name. */
  bare: Reference | undefined;
}

export interface Call extends Replaced {
  kind: "call";
  /** The callee's name. */
  token: Token;
  /** Absent if the call has an error. */
  callee: Definition | undefined;
  site: Site;
  /** In the order written. */
  arguments: { parameter: Parameter; value: Argument }[];
  block: Fragment | undefined;
}

export type Mark =
  | Variable
  | Reference
  | Call
  | Split
  /** Opens a scope that declares something and lasts until stream index `end`. */
  | { kind: "scope"; end: number }
  | { kind: "label" | "goto"; label: Label }
  /** A name that means the same at file scope: a function's, or one left to the driver. */
  | { kind: "external" }
  /** A `return` that leaves a verse or stanza. */
  | { kind: "return" }
  /** A `break` or `continue` whose target has to come from elsewhere. */
  | { kind: "jump" }
  | { kind: "omit" };

/** A body or a block: what lies between its braces. `tokens[to]` is the closing one. */
export interface Fragment extends Range {
  scope: Scope;
  /** The calls and splits in it, leaving out those in blocks inside it. */
  calls: Call[];
  splitCount: number;
  /** The labels defined in it, at any depth. */
  labels: Label[];
}

export interface Parameter {
  name: string;
  index: number;
  variable: Variable;
  /** The declaration around the name, with arrays turned to pointers. Nothing before it if untyped. */
  before: Token[];
  after: Token[];
  type: DataType;
  /** The same with its array kept, for a keyword that is given a list in braces. */
  asArray?: { before: Token[]; after: Token[] };
  isKeyword: boolean;
  fallback?: Argument;
  /** On the first of the four that `quibble_pixels_F` stands for: F. */
  pixelFormat?: string;
}

export interface Definition {
  kind: DefinitionKind;
  name: string;
  token: Token;
  /** Its whole text in the stream. */
  extent: Range;
  attributes: Token[];
  parameters: Parameter[];
  parameterNamed: Map<string, Parameter>;
  /** Whether its parameter list has an error, so that calls cannot be checked against it. */
  isBroken: boolean;
  body: Fragment;
  /** Where the block runs in a stanza that has no split. */
  implicitSplit?: Split;
}

export interface FileName {
  kind: "type" | "function" | "value";
  token: Token;
  meaning?: QualifiedType;
  /** An enumerator's value, if it could be worked out. */
  value?: bigint;
}
