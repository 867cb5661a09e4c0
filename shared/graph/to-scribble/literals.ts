import { C_TYPES, FIELDS } from "../../library/c-types";
import type { ValueType } from "../schema";

/** The shortest text that reads back as the same `float`. */
export function floatLiteral(value: number): string {
  const single = Math.fround(value);
  // `NAN` is a call in some drivers, which a constant array cannot hold.
  if (!Number.isFinite(single))
    return Number.isNaN(single) ? "(0.0f / 0.0f)" : `${single < 0 ? "-" : ""}INFINITY`;
  let digits = 1;
  while (Math.fround(Number(single.toPrecision(digits))) !== single) digits++;
  const text = String(Number(single.toPrecision(digits)));
  return /[.e]/.test(text) ? `${text}f` : `${text}.0f`;
}

export const isWhole = (type: string): boolean => type === "integer" || type === "toggle";

/** A value of a type, from the text of its components. */
export function construct(type: ValueType, components: readonly string[]): string {
  return FIELDS[type] ? `(${C_TYPES[type]}){${components.join(", ")}}` : (components[0] as string);
}
