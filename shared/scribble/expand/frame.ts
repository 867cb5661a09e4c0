import type { Call, Definition, Site } from "../parse/syntax";
import { locate } from "../source";
import type { DiagnosticNote, Origin } from "../types";
import type { Binding } from "./namer";

/** The calls that led to a piece of text, innermost first. */
export interface CallChain {
  call: Call;
  outer: CallChain | undefined;
}

/** One run of a block, at one split. */
export interface BlockRun {
  /** What it declared at its outermost level. */
  declared: Binding[];
  /** Removes its braces, so that those declarations outlive it. */
  open(): void;
}

/** One expansion of a definition. */
export interface Frame {
  definition: Definition;
  /** Both absent for a poem. */
  caller: Frame | undefined;
  chain: CallChain | undefined;
  /** By slot. */
  variables: (Binding | undefined)[];
  labels?: ({ binding: Binding; placed: boolean } | undefined)[];
  runs?: (BlockRun | undefined)[];
  /** For each of its blocks that is running, outermost first: the split that runs it. */
  lenders?: { frame: Frame; site: Site }[];
  /** Names already resolved at the call. */
  free?: Map<string, Binding>;
  /** The label that `return` jumps to. */
  exit?: Binding;
}

export function createFrame(definition: Definition, caller?: Frame, call?: Call): Frame {
  return {
    definition,
    caller,
    chain: call && { call, outer: caller?.chain },
    variables: [],
    labels: undefined,
    runs: undefined,
    lenders: undefined,
    free: undefined,
    exit: undefined,
  };
}

const MAX_CHAIN_NOTES = 10;

export function listCalls(chain: CallChain | undefined): Origin["calls"] {
  const calls = [];
  for (let link = chain; link; link = link.outer)
    calls.push({ name: link.call.token.text, location: locate(link.call.token) });
  return calls;
}

/** A note for each call, innermost first. The middle of a long chain is left out. */
export function callNotes(calls: Origin["calls"]): DiagnosticNote[] {
  const notes: DiagnosticNote[] = calls.map(({ name, location }) => ({
    message: `in "${name}", called here`,
    location,
  }));
  const excess = notes.length - MAX_CHAIN_NOTES;
  if (excess > 1) notes.splice(MAX_CHAIN_NOTES / 2, excess, { message: `(${excess} more calls)` });
  return notes;
}

export function chainNotes(chain: CallChain | undefined): DiagnosticNote[] {
  return callNotes(listCalls(chain));
}
