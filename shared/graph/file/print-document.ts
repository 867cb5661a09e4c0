import { z } from "zod";
import { documentSchema, type GraphDocument } from "../schema";

/** Records whose order means nothing. Nodes, groups and scribbles stay in the order they were made in. */
const SORTED_RECORDS = ["values", "wires", "keyframes"];

const isScalar = (value: unknown): boolean => typeof value !== "object";

function entriesOf(
  value: Record<string, unknown>,
  schema: z.ZodType,
  field: string,
): [string, unknown, z.ZodType][] {
  if (schema instanceof z.ZodObject) {
    return Object.entries(schema.shape).map(([name, inner]) => [name, value[name], inner]);
  }
  const names = SORTED_RECORDS.includes(field) ? Object.keys(value).sort() : Object.keys(value);
  return names.map((name) => [name, value[name], (schema as z.ZodRecord).valueType as z.ZodType]);
}

function print(value: unknown, declared: z.ZodType, field: string, indent: string): string {
  if (isScalar(value)) return JSON.stringify(value);
  const schema = declared instanceof z.ZodOptional ? (declared.unwrap() as z.ZodType) : declared;
  const deeper = `${indent}  `;
  const block = (lines: string[]): string => `\n${deeper}${lines.join(`,\n${deeper}`)}\n${indent}`;
  if (Array.isArray(value)) {
    if (value.every(isScalar)) return `[${value.map((item) => JSON.stringify(item)).join(", ")}]`;
    const element = (schema as z.ZodArray).element as z.ZodType;
    return `[${block(value.map((item) => print(item, element, "", deeper)))}]`;
  }
  const isFixed = schema instanceof z.ZodObject;
  const entries = entriesOf(value as Record<string, unknown>, schema, field).filter(
    ([, inner]) => inner !== undefined,
  );
  const lines = entries.map(
    ([name, inner, innerSchema]) =>
      `${JSON.stringify(name)}: ${print(inner, innerSchema, isFixed ? name : "", deeper)}`,
  );
  if (lines.length === 0) return "{}";
  // The layout follows the kind of thing and never its length, so that one change is one changed line.
  const isSmall = isFixed && !("x" in schema.shape) && !("nodes" in schema.shape);
  return isSmall ? `{ ${lines.join(", ")} }` : `{${block(lines)}}`;
}

/** JSON with its fields in the schema's order, and each value, wire, socket and keyframe on a line. */
export function printJson<Schema extends z.ZodType>(schema: Schema, value: z.infer<Schema>): string {
  return `${print(value, schema, "", "")}\n`;
}

export function printDocument(document: GraphDocument): string {
  return printJson(documentSchema, document);
}
