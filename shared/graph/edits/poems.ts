import equal from "fast-deep-equal";
import { DOMAIN_INPUTS } from "../../library/host-nodes";
import { dependenciesOf } from "../checks/dependencies";
import { ancestorsOf, childrenOf, labelOf, poemOf } from "../checks/structure";
import { reachable } from "../checks/traversal";
import type { GraphNode } from "../schema";
import { domainKind } from "../shape";
import { refuse } from "./draft";
import { type EditResult, edit, type Target } from "./edit";
import { isAutomatic, mergePoem, splitOff, workingChildren } from "./frames";
import { settle } from "./settle";

/** Moves a node, or the stanza around it, and all that follows from it to a new poem. */
export function splitHere(target: Target, id: string): EditResult {
  return edit(target, (draft) => {
    const { scope } = draft;
    const poem = draft.node(id) && poemOf(scope, id);
    if (poem === undefined || poem === id) refuse("Select a node in a poem: the new poem starts with it.");
    const first = [id, ...ancestorsOf(scope, id)].find((node) => draft.node(node).parent === poem) as string;
    const { downstream, upstream } = dependenciesOf(scope, "poems");
    const late = reachable([first], downstream);
    if (workingChildren(scope, poem).every((child) => late.has(child))) {
      refuse(`Nothing comes before ${labelOf(scope, first)} in this poem, so there is nothing to split off.`);
    }
    // With nothing from the first poem to follow, an automatic one would lose the size they shared.
    const readsEarlier = [...late].some((node) =>
      [...(upstream(node) ?? [])].some((feeder) => !late.has(feeder)),
    );
    const moved = childrenOf(scope, poem).filter((child) => late.has(child));
    draft.created.push(splitOff(draft, poem, moved, readsEarlier ? "automatic" : "same"));
    settle(draft, "strict");
  });
}

function sizeOf(poem: GraphNode): unknown {
  const kind = domainKind(poem);
  return [
    kind,
    DOMAIN_INPUTS[kind].map((key) => poem.wires?.[key] ?? poem.keyframes?.[key] ?? poem.values?.[key]),
  ];
}

/** Makes one poem of those selected, or of those that the selected nodes lie in. A single one joins the poem that feeds it. */
export function fusePoems(target: Target, ids: readonly string[]): EditResult {
  return edit(target, (draft) => {
    const { scope } = draft;
    const poems = [...new Set(ids.flatMap((id) => (draft.node(id) && poemOf(scope, id)) ?? []))];
    const [only] = poems;
    if (only === undefined) refuse("Select the poems to fuse first.");
    if (poems.length === 1) {
      const feeders = [...(dependenciesOf(scope, "poems").upstream(only) ?? [])];
      poems.unshift(
        feeders.find((id) => id !== only && scope.nodes[id]?.type === "@poem") ??
          refuse("No poem feeds this one. Select two poems to fuse."),
      );
    }
    const kept = poems.find((id) => !isAutomatic(draft.node(id))) ?? (poems[0] as string);
    for (const id of poems.filter((poem) => poem !== kept)) {
      if (draft.node(id).parent !== draft.node(kept).parent)
        refuse("Poems can be fused only if they lie side by side.");
      if (!isAutomatic(draft.node(id)) && !equal(sizeOf(draft.node(id)), sizeOf(draft.node(kept)))) {
        refuse('These poems run over different things. Give them the same "For each" first.');
      }
      mergePoem(draft, id, kept);
    }
    const obstacle = draft.newProblems[0];
    if (obstacle) {
      const why =
        obstacle.code === "cycle"
          ? "another node has to run between them."
          : obstacle.message.replace(/, so .*/, ".");
      refuse(`These poems cannot be fused: ${why}`);
    }
    draft.created.push(kept);
    settle(draft, "strict");
  });
}
