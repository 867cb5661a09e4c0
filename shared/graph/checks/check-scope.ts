import { parseFormula } from "../../library/formula";
import type { Socket } from "../../library/types";
import { DOCUMENT_LIMITS } from "../file/limits";
import type { Value } from "../schema";
import { carriedSockets, type Scope, shapeOf } from "../shape";
import { isValueType, MAX_CURVE_POINTS, MAX_RAMP_STOPS, socketValue } from "../socket-types";
import { cycleFault, cyclesOf } from "./dependencies";
import { placementFault } from "./placement";
import { type Problem, socketName } from "./problem";
import { ancestorsOf, labelOf, nodeOf, wiresOf } from "./structure";
import { remember } from "./traversal";
import { wireFaults } from "./wire-rules";

/** Why a socket cannot hold a value, as the end of a sentence about the socket. */
export function valueFault(socket: Socket, value: Value): string | undefined {
  const numbers = Array.isArray(value) ? value : typeof value === "number" ? [value] : [];
  if (!numbers.every((part) => Number.isFinite(Math.fround(part)))) return "cannot hold a number that large";
  if (socket.type === "ramp" && numbers.length > MAX_RAMP_STOPS * 5)
    return `holds at most ${MAX_RAMP_STOPS} colours`;
  if (socket.type === "curve" && numbers.length > MAX_CURVE_POINTS * 2)
    return `holds at most ${MAX_CURVE_POINTS} points`;
  if (socket.options && typeof value === "number" && socket.options[Math.round(value)] === undefined) {
    return `has no choice number ${value}`;
  }
  return undefined;
}

function checkNode(scope: Scope, id: string, problems: Problem[]): void {
  const node = nodeOf(scope, id);
  const report = (code: string, message: string, socket?: string): void => {
    problems.push({ severity: "error", code, message, node: id, ...(socket && { socket }) });
  };
  const { definition, inputs, outputs, slots } = shapeOf(scope, id);
  const name = labelOf(scope, id);
  const misplaced = placementFault(scope, node.type, node);
  if (misplaced) report("misplaced-node", `${name} ${misplaced}.`);
  if (ancestorsOf(scope, id).length > DOCUMENT_LIMITS.nesting) {
    report("nested-too-deeply", `${name} lies more than ${DOCUMENT_LIMITS.nesting} frames deep.`);
  }
  if (!definition) {
    report(
      "unknown-node",
      `There is no node called "${node.type}" in the library. Its values and wires are kept.`,
    );
    return;
  }
  if (definition.slots && slots.length === 0) report("no-slots", `${name} needs at least one slot.`);
  if (definition.carries) {
    const clashes = (sockets: readonly Socket[]): boolean =>
      new Set(sockets.map(({ key }) => key)).size < sockets.length;
    if (clashes(inputs) || clashes(outputs))
      report("duplicate-socket", `Two sockets of ${name} have the same key.`);
    if (carriedSockets(node).some(({ type, host }) => host || (type !== "any" && !isValueType(type)))) {
      report("cannot-carry", `${name} can carry only numbers, points and colours.`);
    }
  }
  if (node.type === "@formula" || node.type === "@calculate") {
    const parsed = parseFormula(String(socketValue(inputs[0] as Socket, node.values?.formula)));
    if ("error" in parsed) report("formula-mistake", parsed.error, "formula");
  }
  for (const input of node.values || node.keyframes ? inputs : []) {
    const stored = node.values?.[input.key];
    let fault = stored === undefined ? undefined : valueFault(input, stored);
    for (const { value } of node.keyframes?.[input.key] ?? []) fault ??= valueFault(input, value);
    if (fault) report("bad-value", `${socketName(scope, id, input)} ${fault}.`, input.key);
  }
}

/** Every broken rule on one canvas. Each wire of a cycle is listed. */
export const checkScope = remember((scope: Scope): readonly Problem[] => {
  const problems: Problem[] = [];
  const ids = Object.keys(scope.nodes);
  for (const id of ids) checkNode(scope, id, problems);
  for (const node of ids.filter((id) => scope.nodes[id]?.type === "@group-output").slice(1)) {
    problems.push({
      severity: "error",
      code: "second-output",
      message: "A group has only one node for its outputs.",
      node,
    });
  }
  for (const wire of wiresOf(scope)) {
    const [fault] = wireFaults(scope, wire);
    if (fault)
      problems.push({ severity: fault.code === "unknown-input" ? "warning" : "error", ...fault, ...wire.to });
  }
  for (const { wire } of cyclesOf(scope).flat()) {
    if (wire) problems.push({ severity: "error", ...cycleFault(scope, wire), ...wire.to });
  }
  return problems;
});
