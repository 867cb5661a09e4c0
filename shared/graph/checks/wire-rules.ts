import type { Socket } from "../../library/types";
import { isImported } from "../imported/nodes";
import type { SocketRef } from "../schema";
import { inputOf, outputOf, type Scope } from "../shape";
import { canConvert, isValueType, TYPE_PHRASES } from "../socket-types";
import { needsAllItems } from "./group-traits";
import { type Fault, socketName } from "./problem";
import {
  ancestorsOf,
  definitionOf,
  isPerItem,
  kernelOf,
  LOOSE,
  labelOf,
  nodeOf,
  type Place,
  placeOf,
  samePlace,
  type Wire,
  wiresFrom,
} from "./structure";

interface Ends extends Wire {
  scope: Scope;
  output: Socket;
  input: Socket;
}

const source = ({ scope, from, output }: Ends): string => socketName(scope, from.node, output);
const target = ({ scope, to, input }: Ends): string => socketName(scope, to.node, input);

/** Inputs that decide which sockets their node has, or that are the node's whole purpose. */
const FIXED_INPUTS: ReadonlyMap<string, string> = new Map([
  ["@poem", "domain"],
  ["@formula", "formula"],
  ["@calculate", "formula"],
  ["@note", "text"],
  ["@control", "value"],
]);

/** Whether the input takes only a value set on the node, and never a wire. */
export function isFixedInput(scope: Scope, ref: SocketRef): boolean {
  const { type } = nodeOf(scope, ref.node);
  if (!isImported(type)) return FIXED_INPUTS.get(type) === ref.socket;
  // Text there is code, and all code must be in sight when the user agrees to run it.
  const input = inputOf(scope, ref);
  return input?.type === "text" && !input.wireOnly;
}

/** Known before the run. Ramps, curves, text and files always are. */
export function isHost(socket: Socket): boolean {
  return Boolean(socket.host) || !(socket.type === "any" || isValueType(socket.type));
}

function kindFault(ends: Ends): Fault | undefined {
  const { scope, from, to, output, input } = ends;
  const fromType = nodeOf(scope, from.node).type;
  if (isFixedInput(scope, to)) {
    return { code: "fixed-input", message: `${target(ends)} is set on the node, and takes no wire.` };
  }
  if (input.options && !(output.options && (fromType === "@control" || fromType === "@group-input"))) {
    return { code: "menu-input", message: `${target(ends)} is a menu, so only a menu control can set it.` };
  }
  if (
    input.host &&
    isValueType(input.type) &&
    !isHost(output) &&
    !(input.options && fromType === "@group-input")
  ) {
    return {
      code: "needs-host",
      message: `${target(ends)} must be known before anything runs, but ${source(ends)} is worked out during the run. Use a control, or pass it through "Use as size".`,
    };
  }
  return undefined;
}

function leavingFault(ends: Ends, frame: string, isOtherSlot: boolean): Fault | undefined {
  const kind = definitionOf(ends.scope, frame)?.kind;
  const name = labelOf(ends.scope, frame);
  if (kind === "passes") {
    return {
      code: "leaves-passes",
      message: `${source(ends)} exists only inside ${name}. Hand it back at the frame's inner right edge, and wire from the frame's output.`,
    };
  }
  if (kind !== "stanza" || !isPerItem(ends.output)) return undefined;
  if (isOtherSlot) {
    return {
      code: "crosses-slots",
      message: `${source(ends)} exists only in its own slot of ${name}. To share it, move ${labelOf(ends.scope, ends.from.node)} out in front of the frame.`,
    };
  }
  return {
    code: "leaves-stanza",
    message: `${source(ends)} exists only inside ${name}. Hand it back at the frame's inner right edge, and wire from the frame's output.`,
  };
}

/** The places around one end of a wire, innermost first. */
function placesAround(scope: Scope, id: string, socket: Socket): Place[] {
  const outer = [id, ...ancestorsOf(scope, id)].map((node) => placeOf(scope, node));
  return socket.inner ? [{ parent: id, slot: socket.slot }, ...outer] : outer;
}

function reachFault(ends: Ends): Fault | undefined {
  const { scope, from, to, output, input } = ends;
  // Most wires join two neighbours.
  if (!output.inner && !input.inner && samePlace(nodeOf(scope, from.node), nodeOf(scope, to.node)))
    return undefined;
  const visible = placesAround(scope, to.node, input);
  for (const { parent, slot } of placesAround(scope, from.node, output)) {
    if (parent === undefined || !scope.nodes[parent]) break;
    const shared = visible.find((place) => place.parent === parent);
    // What a frame lends has no slot, and is seen in all of them.
    if (shared && (slot === undefined || slot === shared.slot)) break;
    const fault = leavingFault(ends, parent, shared !== undefined);
    if (fault) return fault;
  }
  return undefined;
}

/** Plot → Plot: both write into one buffer, one after the other, so they can share a kernel. */
function continuesBuffer({ scope, from, to, output, input }: Ends): boolean {
  return Boolean(
    output.whole &&
      input.whole &&
      from.socket === to.socket &&
      definitionOf(scope, from.node)?.effect &&
      definitionOf(scope, to.node)?.effect &&
      outputOf(scope, to)?.whole,
  );
}

/** Writing on in a buffer would change what its other readers see. Its size stays the same. */
function hasOtherReaders({ scope, from, to }: Ends): boolean {
  return wiresFrom(scope, from.node, from.socket).some(
    (wire) => wire.to.node !== to.node && nodeOf(scope, wire.to.node).type !== "@size",
  );
}

function kernelFault(ends: Ends): Fault | undefined {
  const { scope, from, to, output, input } = ends;
  if (nodeOf(scope, to.node).type === "@group-output") {
    const isItemHere = isPerItem(output) && (kernelOf(scope, from.node) ?? LOOSE) === LOOSE;
    if (!isPerItem(input) || isItemHere || isHost(output)) return undefined;
    return {
      code: "output-not-whole",
      message: `The group's output "${input.label}" is ready only when ${labelOf(scope, from.node)} has finished, so it must be marked as whole.`,
    };
  }
  const isWholeInput = needsAllItems(scope, to.node, input);
  if ((isPerItem(output) && !isWholeInput) || (continuesBuffer(ends) && !hasOtherReaders(ends)))
    return undefined;
  const kernel = kernelOf(scope, from.node);
  if (kernel === undefined || kernel !== kernelOf(scope, to.node) || kernel === to.node) return undefined;

  const why = isPerItem(output)
    ? `${target(ends)} needs all of ${source(ends)} at once`
    : continuesBuffer(ends)
      ? `${source(ends)} goes to several nodes, and each needs a copy of its own`
      : `${source(ends)} is ready only when its poem has finished`;
  const around = ancestorsOf(scope, to.node);
  const stanza = [from.node, ...ancestorsOf(scope, from.node)].find(
    (frame) =>
      frame !== kernel &&
      (around.includes(frame) || frame === to.node) &&
      scope.nodes[frame]?.type !== "@passes",
  );
  if (stanza !== undefined) {
    return {
      code: "cannot-split",
      message: `${why}, which cannot happen inside ${labelOf(scope, stanza)}. Move one of them out of it.`,
    };
  }
  return kernel === LOOSE
    ? { code: "cannot-split", message: `${why}. Put ${labelOf(scope, from.node)} in a poem of its own.` }
    : {
        code: "needs-split",
        message: `${why}, so ${labelOf(scope, to.node)} must be in a later poem. Use "Split here" on it.`,
      };
}

function typeFault(ends: Ends): Fault | undefined {
  const { output, input } = ends;
  if (canConvert(output.type, input.type)) return undefined;
  if (input.generic && nodeOf(ends.scope, ends.to.node).type === "@feedback" && input.key === "next") {
    const message = `${target(ends)} takes what "Start" has, ${TYPE_PHRASES[input.type]}. Wire ${TYPE_PHRASES[output.type]} into "Start" first.`;
    return { code: "type-mismatch", message };
  }
  const takes =
    input.generic && !isValueType(output.type) ? "a number, a point or a colour" : TYPE_PHRASES[input.type];
  const isNarrowing = isValueType(output.type) && ["number", "integer"].includes(input.type);
  const hint =
    output.type === "color"
      ? " Put a Luminance node between them."
      : " Take one of its parts, or its length.";
  return {
    code: "type-mismatch",
    message: `${target(ends)} takes ${takes}, but ${source(ends)} gives ${TYPE_PHRASES[output.type]}.${isNarrowing ? hint : ""}`,
  };
}

/** Every rule that one wire breaks, the plainest first. Cycles are found in `dependencies`. */
export function wireFaults(scope: Scope, { from, to }: Wire): Fault[] {
  const name = labelOf(scope, to.node);
  const input = inputOf(scope, to);
  if (!definitionOf(scope, to.node) && scope.nodes[from.node]) return [];
  if (!input && definitionOf(scope, to.node)) {
    return [
      {
        code: "unknown-input",
        message: `${name} has no input "${to.socket}", so the wire to it does nothing.`,
      },
    ];
  }
  if (!scope.nodes[from.node]) {
    return [{ code: "dangling-wire", message: `${name} is wired to "${from.node}", which is missing.` }];
  }
  if (!definitionOf(scope, from.node)) return [];
  const output = outputOf(scope, from);
  if (!output || !input) {
    const message = `${name} is wired to "${from.socket}", an output that ${labelOf(scope, from.node)} does not have.`;
    return [{ code: "unknown-output", message }];
  }
  const ends = { scope, from, to, output, input };
  return [typeFault(ends), kindFault(ends), reachFault(ends), kernelFault(ends)].filter(
    (fault) => fault !== undefined,
  );
}
