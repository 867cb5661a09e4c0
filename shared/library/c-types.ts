import type { SocketType, ValueType } from "../graph/schema";

/**
 * Points and colours are structs of floats, not `float2` and `float4`: a CPU compiler vectorises
 * across lanes only when the loop holds no vector types.
 */
export const C_TYPES: Record<ValueType, string> = {
  number: "float",
  integer: "int",
  toggle: "qb_toggle",
  point: "qb_point",
  vector: "qb_vector",
  color: "qb_color",
};

/** Stands for whichever type is wired in. */
export const GENERIC_C_TYPE = "qb_any";

export const FIELDS: Partial<Record<SocketType, readonly string[]>> = {
  point: ["x", "y"],
  vector: ["x", "y", "z"],
  color: ["r", "g", "b", "a"],
};

const SOCKET_TYPES: ReadonlyMap<string, SocketType> = new Map([
  ...Object.entries(C_TYPES).map(([type, cType]): [string, SocketType] => [cType, type as ValueType]),
  ["uint", "integer"],
  ["bool", "toggle"],
  [GENERIC_C_TYPE, "any"],
]);

export function socketTypeOf(cType: string): SocketType | undefined {
  return SOCKET_TYPES.get(cType);
}

/** The size of one item of a buffer that holds a value type as it is. */
export function byteLengthOf(type: SocketType): number {
  return 4 * (FIELDS[type]?.length ?? 1);
}
