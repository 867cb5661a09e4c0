import { useShallow } from "zustand/react/shallow";
import type { GraphDocument, GraphNode, Nodes } from "#shared/graph/schema";
import { domainKind } from "#shared/graph/shape";
import type { Library } from "#shared/library/types";
import { currentDocument, useDocument } from "../state/document";
import { useLibrary } from "../state/library";

/** What a document's results depend on, beyond the document itself. */
export interface Traits {
  /** It has a Time node. */
  clock: boolean;
  keyframes: boolean;
  /** It has a Feedback node, so each frame follows from the last. */
  simulation: boolean;
  /** That state may have the canvas's size, so a new size would start it again. */
  stateOnCanvas: boolean;
  pointer: boolean;
}

function startsFromOwnSize(nodes: Nodes, { wires }: GraphNode): boolean {
  let node = wires?.start && nodes[wires.start.node];
  while (node && node.type !== "@poem") node = node.parent === undefined ? undefined : nodes[node.parent];
  return node !== undefined && !["canvas", "input"].includes(domainKind(node));
}

function findTraits(library: Library, nodes: Nodes): Traits {
  const types = new Set<string>();
  let keyframes = false;
  let stateOnCanvas = false;
  const visit = (canvas: Nodes): void => {
    for (const node of Object.values(canvas)) {
      keyframes ||= node.keyframes !== undefined;
      stateOnCanvas ||= node.type === "@feedback" && !startsFromOwnSize(canvas, node);
      if (types.has(node.type)) continue;
      types.add(node.type);
      const group = library.definitions.get(node.type)?.group;
      if (group) visit(group.nodes);
    }
  };
  visit(nodes);
  return {
    clock: types.has("@time"),
    keyframes,
    simulation: types.has("@feedback"),
    stateOnCanvas,
    pointer: types.has("@pointer"),
  };
}

let last: { library: Library; nodes: Nodes; traits: Traits } | undefined;

function traitsOf(library: Library, { nodes }: GraphDocument): Traits {
  if (last?.library !== library || last.nodes !== nodes) {
    last = { library, nodes, traits: findTraits(library, nodes) };
  }
  return last.traits;
}

export function isAnimated(traits: Traits): boolean {
  return traits.clock || traits.keyframes || traits.simulation;
}

export function currentTraits(): Traits {
  return traitsOf(useLibrary.getState().library, currentDocument());
}

export function useTraits(): Traits {
  const library = useLibrary((state) => state.library);
  return useDocument(useShallow(({ document }) => traitsOf(library, document)));
}
