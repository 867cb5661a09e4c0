import type { Socket } from "../library/types";
import { type SocketType, VALUE_TYPES, type Value, type ValueType } from "./schema";

/** Each type in a sentence: "takes a number". */
export const TYPE_PHRASES: Record<SocketType, string> = {
  number: "a number",
  integer: "a whole number",
  toggle: "a yes or no",
  point: "a point",
  vector: "a 3D point",
  color: "a colour",
  any: "any value",
  ramp: "a colour ramp",
  curve: "a curve",
  text: "text",
  file: "a file",
};

export const MAX_RAMP_STOPS = 12;
export const MAX_CURVE_POINTS = 12;

const ZEROS: Record<SocketType, Value> = {
  number: 0,
  integer: 0,
  toggle: false,
  point: [0, 0],
  vector: [0, 0, 0],
  color: [0, 0, 0, 1],
  any: 0,
  ramp: [0, 0, 0, 0, 1, 1, 1, 1, 1, 1],
  curve: [0, 0, 1, 1],
  text: "",
  file: "",
};

const CONVERSIONS: Partial<Record<SocketType, readonly ValueType[]>> = {
  number: ["integer", "toggle", "point", "vector", "color"],
  integer: ["number", "toggle", "point", "vector", "color"],
  toggle: ["number", "integer", "color"],
  point: ["vector", "color"],
  vector: ["point", "color"],
};

export function isValueType(type: string): type is ValueType {
  return (VALUE_TYPES as readonly string[]).includes(type);
}

/** Whether a wire may join the two, converting on the way if they differ. */
export function canConvert(from: SocketType, to: SocketType): boolean {
  if (to === "any") return isValueType(from) || from === "any";
  return from === to || (isValueType(to) && (CONVERSIONS[from]?.includes(to) ?? false));
}

/** `value` as a value of the type, if it can be read as one. A number fills a point or makes a grey. */
function coerce(value: Value | undefined, type: SocketType): Value | undefined {
  const zero = ZEROS[type];
  if (!Array.isArray(zero)) {
    if (typeof value !== typeof zero) return undefined;
    return type === "integer" ? Math.round(value as number) : value;
  }
  if (type === "ramp" || type === "curve") {
    const stride = type === "ramp" ? 5 : 2;
    return Array.isArray(value) && value.length > 0 && value.length % stride === 0 ? value : undefined;
  }
  if (typeof value === "number") return zero.map((component, index) => (index < 3 ? value : component));
  return Array.isArray(value) && value.length === zero.length ? value : undefined;
}

/** What an unwired input holds: `stored` if it suits the socket, else the default. */
export function socketValue(socket: Pick<Socket, "type" | "default">, stored: Value | undefined): Value {
  return coerce(stored, socket.type) ?? coerce(socket.default, socket.type) ?? ZEROS[socket.type];
}
