import { splitArguments } from "../../library/doc-comment";
import { type Expression, operate, rounded } from "../../plan/expression";
import { fail } from "../../protocol/diagnostic-error";
import { type FlatNode, framesAround } from "../flat/flat-graph";
import { type HostValues, sizeExpression } from "../flat/host-values";
import type { Schedule } from "./schedule";

/** How a poem's items are dealt out to work items. */
export type Layout =
  /** Runs of lanes along each row, in work groups of any size. */
  | { kind: "rows" }
  /** One block of consecutive items to each work group. */
  | { kind: "blocks" }
  /** One item to each work item, in work groups of just this size. */
  | { kind: "groups"; size: Expression[] }
  /** One item to each work item and no padding, for code that has its own barriers. */
  | { kind: "exact" };

const tagOf = (node: FlatNode, tag: string): string | undefined => node.definition.code?.tags[tag];

/** A verse that calls `barrier` as plain OpenCL C would, knowing nothing of lanes or padding. */
const hasOwnBarrier = ({ definition: { code } }: FlatNode): boolean =>
  code?.item.mentions.includes("barrier") === true && !["barrier", "blocks"].some((tag) => tag in code.tags);

/** Every item of a work group must reach a barrier, so nothing around one may choose by item. */
function checkBarrier(node: FlatNode, schedule: Schedule): void {
  const stanzas = framesAround(node).filter(({ definition }) => definition.kind === "stanza");
  const refuse = (reason: string): never =>
    fail(
      "varying-barrier",
      `${node.label} needs all items of a work group to reach it together, but ${reason}.`,
      { node: node.origin },
    );
  if (tagOf(node, "blocks") !== undefined && stanzas[0])
    refuse(`it is inside ${stanzas[0].label}. Move it out, into the poem`);
  const isPlain = hasOwnBarrier(node);
  for (const each of isPlain ? stanzas : [node, ...stanzas]) {
    const varying = each.inputs.find(({ key, inner }) => {
      const port = each.wires.get(key);
      const binding = each.definition.code?.bindings.find(
        (other) => other.key === key && other.role === "in",
      );
      return !inner && port && binding && !binding.lanes && schedule.varies(port);
    });
    if (varying) refuse(`${each.label}'s "${varying.label}" differs from item to item`);
    const runsByItem =
      schedule.placementOf(each) === "lane" || (each !== node && tagOf(each, "lanes") === "inside");
    if (tagOf(each, "mask") !== undefined || (runsByItem && !isPlain))
      refuse(`${each.label} runs item by item`);
  }
}

/** What the nodes of a poem ask of its launch. Their placements must be known. */
export function layoutOf(nodes: readonly FlatNode[], schedule: Schedule, values: HostValues): Layout {
  let layout: Layout = { kind: "rows" };
  let asker: FlatNode | undefined;
  for (const node of nodes) {
    const size = tagOf(node, "work-group");
    const inBlocks = tagOf(node, "blocks") !== undefined;
    if (inBlocks || tagOf(node, "barrier") !== undefined || hasOwnBarrier(node)) checkBarrier(node, schedule);
    const side = (text: string): Expression =>
      operate("max", 1, rounded(sizeExpression(text, node, (key) => values.scalar(node, key))));
    const wish: Layout | undefined =
      size !== undefined
        ? { kind: "groups", size: splitArguments(size).map(side) }
        : inBlocks
          ? { kind: "blocks" }
          : hasOwnBarrier(node)
            ? { kind: "exact" }
            : undefined;
    if (!wish) continue;
    if (asker && JSON.stringify(wish) !== JSON.stringify(layout)) {
      fail(
        "two-layouts",
        `${asker.label} and ${node.label} need work groups of different shapes. Split the poem between them.`,
        { node: node.origin },
      );
    }
    [layout, asker] = [wish, node];
  }
  return layout;
}
