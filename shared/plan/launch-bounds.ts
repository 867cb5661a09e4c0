import type { Extents } from "../graph/flat/extents";
import type { Extent, FlatNode } from "../graph/flat/flat-graph";
import { measure, sizeExpression } from "../graph/flat/host-values";
import { SIZE_SUFFIX } from "../library/scribble-node";
import { fail } from "../protocol/diagnostic-error";
import { type Expression, evaluateIfKnown, operate, product } from "./expression";
import type { Launch } from "./types";

/** Loops within each other multiply their steps, and those side by side add them. */
function loopsOf(poem: FlatNode, nodes: readonly FlatNode[], extents: Extents): Launch["loops"] {
  const counts: Expression[] = [];
  const countOf = (node: FlatNode, name: string): Expression => {
    const port = node.wires.get(name);
    // A count that each item works out for itself cannot be known.
    if (port && !port.socket.host) return 1;
    const sized = port ? undefined : node.wires.get(name.replace(SIZE_SUFFIX, ""));
    if (!sized && !node.inputs.some(({ key }) => key === name)) {
      fail("unknown-size", `${node.label}'s @repeats names "${name}", which is none of its inputs.`, {
        node: node.origin,
      });
    }
    const count = sized
      ? measure(extents.of(sized), SIZE_SUFFIX.exec(name)?.[1] ?? "count")
      : extents.values.scalar(node, name);
    if (typeof count !== "number") counts.push(count);
    return count;
  };

  const inside = new Map<FlatNode | undefined, FlatNode[]>();
  for (const node of nodes) {
    const { kind, code } = node.definition;
    if (kind === "stanza" || code?.tags.repeats) inside.getOrInsert(node.parent, []).push(node);
  }
  const stepsOf = (node: FlatNode): Expression => {
    const formula = node.definition.code?.tags.repeats;
    const own = formula
      ? operate(
          "max",
          1,
          sizeExpression(formula, node, (name) => countOf(node, name)),
        )
      : 1;
    const [first = 1, ...rest] = (inside.get(node) ?? []).map(stepsOf).filter((steps) => steps !== 1);
    return product([own, rest.reduce<Expression>((sum, steps) => operate("+", sum, steps), first)]);
  };
  const steps = stepsOf(poem);
  return steps === 1 ? undefined : { steps, counts };
}

/** What the engine must know of a poem to keep its launches short, and its indices within an `int`. */
export function launchBounds(
  poem: FlatNode,
  nodes: readonly FlatNode[],
  domain: Extent,
  extents: Extents,
): Pick<Launch, "loops" | "itemCount"> {
  const loops = loopsOf(poem, nodes, extents);
  const itemCount = product(domain);
  const isKnown = evaluateIfKnown(itemCount, extents.values.parameters) !== undefined;
  return { ...(loops && { loops }), ...(!isKnown && { itemCount }) };
}
