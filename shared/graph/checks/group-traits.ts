import type { Library, Socket } from "../../library/types";
import { DOCUMENT_LIMITS } from "../file/limits";
import type { Group } from "../schema";
import { inputOf, outputOf, type Scope } from "../shape";
import { definitionOf, isPerItem, kernelOf, LOOSE, nodeOf, scopeOfGroup, wiresOf } from "./structure";
import { remember } from "./traversal";

/** What a group's contents ask of the poem that its node lies in, beyond what its sockets declare. */
export interface GroupTraits {
  /** Inputs that are read outside that poem's kernel, or all at once. */
  wholeInputs: Set<string>;
  /** That poem has to store what a loose verse gives, which it cannot do from within a stanza. */
  stores: boolean;
}

const knownTraits = remember((_: Library) => new WeakMap<Group, GroupTraits>());

export function traitsOf(library: Library, group: Group, depth = 0): GroupTraits {
  const known = knownTraits(library).get(group);
  if (known) return known;
  const traits = { wholeInputs: new Set<string>(), stores: false };
  if (depth > DOCUMENT_LIMITS.nesting) return traits;
  knownTraits(library).set(group, traits);

  const scope = scopeOfGroup(library, group);
  for (const id of Object.keys(group.nodes)) {
    const inner = definitionOf(scope, id)?.group;
    if (inner && traitsOf(library, inner, depth + 1).stores && kernelOf(scope, id) === LOOSE)
      traits.stores = true;
  }
  for (const { from, to } of wiresOf(scope)) {
    const output = outputOf(scope, from);
    const input = inputOf(scope, to);
    if (!output || !input || !isPerItem(output)) continue;
    const staysInKernel =
      nodeOf(scope, to.node).type === "@group-output" || kernelOf(scope, to.node) === LOOSE;
    if (staysInKernel && !needsAllItems(scope, to.node, input, depth + 1)) continue;
    if (nodeOf(scope, from.node).type === "@group-input") traits.wholeInputs.add(from.socket);
    else if (kernelOf(scope, from.node) === LOOSE) traits.stores = true;
  }
  return traits;
}

export function needsAllItems(scope: Scope, id: string, input: Socket, depth = 0): boolean {
  const group = definitionOf(scope, id)?.group;
  return Boolean(input.whole || (group && traitsOf(scope.library, group, depth).wholeInputs.has(input.key)));
}
