import { wiresFrom } from "#shared/graph/checks/structure";
import type { AddOptions } from "#shared/graph/edits/add";
import { acceptsWire } from "#shared/graph/edits/can-connect";
import type { SocketRef } from "#shared/graph/schema";
import { inputOf, outputOf, type Scope } from "#shared/graph/shape";
import type { NodeDefinition, Socket } from "#shared/library/types";

/** Whether a node is plainly made to work on such a value: an effect on a picture, a palette on a pattern, a total of a list. */
function worksOn({ type, inputs, outputs, category }: NodeDefinition, value: Socket): boolean {
  if (["@viewer", "@chart", "@output"].includes(type)) return true;
  const [first] = inputs;
  if (!first || first.host || type === "solid_color") return false;
  if (value.type === "color") return first.type === "color";
  if (value.whole && (category === "Lists" || category === "Totals")) return true;
  return value.type === "number" && first.type === "number" && outputs[0]?.type === "color";
}

/** How a node that is added after `source` is wired: into the wire that carries it on as a picture, else as a branch. */
export function chainAfter(
  scope: Scope,
  source: SocketRef,
  definition: NodeDefinition,
): Pick<AddOptions, "connect" | "splice"> | undefined {
  const value = outputOf(scope, source);
  const end = { ...source, side: "output" } as const;
  if (!value || !worksOn(definition, value) || !acceptsWire(scope, end, definition)) return undefined;
  const [wire, ...others] = wiresFrom(scope, source.node).filter(({ from }) => from.socket === source.socket);
  const carriesOn =
    wire !== undefined &&
    others.length === 0 &&
    inputOf(scope, wire.to)?.type === "color" &&
    (definition.outputs[0]?.type === "color" || definition.outputs.length === 1);
  return carriesOn ? { splice: wire.to } : { connect: end };
}
