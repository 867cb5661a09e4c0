import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import type { Library, Socket } from "../../library/types";
import type { GraphDocument, Value } from "../schema";
import { shapeOf } from "../shape";
import { socketValue } from "../socket-types";
import { Draft } from "./draft";

const SEED_COUNT = 10_000;

const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));
const short = (value: number): number => Number(value.toPrecision(4)) + 0;

/** `swing` is from −1 to 1. The result stays on the slider, or between it and a value that lay beyond it. */
function nudged(value: number, { min, max, logarithmic }: Socket, swing: number): number {
  const reach = Math.max(1, Math.abs(value));
  const low = Math.min(value, min ?? value - reach);
  const high = Math.max(value, max ?? value + reach);
  const moved =
    logarithmic && low > 0 ? value * (high / low) ** (swing / 2) : value + (swing * (high - low)) / 2;
  return clamp(short(moved), low, high);
}

function mutated(socket: Socket, value: Value, amount: number, random: () => number): Value {
  const swing = (): number => amount * (2 * random() - 1);
  const tinted = (part: number): number => clamp(short(part + swing() / 2), 0, 1);
  if (socket.seed) return random() < Math.min(1, 2 * amount) ? Math.floor(random() * SEED_COUNT) : value;
  if (socket.options) return random() < amount / 2 ? Math.floor(random() * socket.options.length) : value;
  if (typeof value === "boolean") return random() < amount / 2 ? !value : value;
  if (typeof value === "number") return socketValue(socket, nudged(value, socket, swing()));
  if (!Array.isArray(value) || socket.type === "curve") return value;
  if (socket.type === "color") return value.map((part, index) => (index < 3 ? tinted(part) : part));
  if (socket.type === "ramp")
    return value.map((part, index) => (index % 5 > 0 && index % 5 < 4 ? tinted(part) : part));
  return value.map((part) => nudged(part, socket, swing() / 2));
}

/**
 * The document with its controls nudged and its seeds rolled, by `amount` from 0 to 1. With no
 * controls, the values that were set by hand are nudged, but never sizes, counts or menus.
 */
export function varyDocument(
  library: Library,
  document: GraphDocument,
  amount: number,
  seed: number,
): GraphDocument {
  const generator = xoroshiro128plus(seed);
  // Neighbouring seeds start alike.
  generator.jump();
  const random = (): number => uniformFloat64(generator);
  const draft = new Draft({ library, document });
  const { scope } = draft;
  const hasControls = Object.values(scope.nodes).some(({ type }) => type === "@control");
  for (const [id, { type, values, wires, keyframes }] of Object.entries(scope.nodes)) {
    for (const input of shapeOf(scope, id).inputs) {
      if (input.wireOnly || wires?.[input.key] || keyframes?.[input.key]) continue;
      const stored = values?.[input.key];
      const isHandSet = stored !== undefined && !input.host && input.type !== "integer";
      if (type !== "@control" && !input.seed && (hasControls || !isHandSet)) continue;
      const value = socketValue(input, stored);
      const changed = mutated(input, value, amount, random);
      if (changed !== value) draft.set("values", { node: id, socket: input.key }, changed);
    }
  }
  return draft.document;
}
