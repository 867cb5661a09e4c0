import type { SocketRef } from "../schema";
import { outputOf, type Scope, shapeOf } from "../shape";
import { canConvert } from "../socket-types";
import { nodeOf, roleAt } from "./structure";
import { isHost } from "./wire-rules";

/**
 * What an output gives while its node is switched off: the wire into the input of the same key,
 * else into the first of the same type, else into the first that converts.
 */
export function bypassSource(scope: Scope, id: string, outputKey: string): SocketRef | undefined {
  const { type, wires = {} } = nodeOf(scope, id);
  const output = outputOf(scope, { node: id, socket: outputKey });
  if (!output || output.inner) return undefined;
  // A buffer cannot be made of a value that may exist only inside a stanza.
  const needsBuffer = output.whole && roleAt(scope, id) === "verse";
  const candidates = shapeOf(scope, id).inputs.filter(
    (input) =>
      wires[input.key] &&
      !input.inner &&
      !(type === "@feedback" && input.key === "next") &&
      (!isHost(output) || isHost(input)) &&
      (!needsBuffer || input.whole) &&
      canConvert(input.type, output.type),
  );
  const sameType = candidates.filter((input) => input.type === output.type);
  const chosen = sameType.find(({ key }) => key === outputKey) ?? sameType[0] ?? candidates[0];
  return chosen && wires[chosen.key];
}
