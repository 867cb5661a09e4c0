import { isInteger, isSafeNumber, parse } from "lossless-json";
import { fail } from "#shared/protocol/diagnostic-error";
import { readBytes } from "../host/documents/read-file";
import { WrongCall } from "./exit";
import type { Assignment } from "./options";

/** A `long` may need more digits than a JavaScript number has. */
const parseNumber = (text: string): number | bigint =>
  isInteger(text) && !isSafeNumber(text) ? BigInt(text) : Number(text);

export const MAX_ARGUMENT_BYTE_LENGTH = 256_000_000;

const readJsonFile = (path: string): string =>
  new TextDecoder().decode(readBytes(path, MAX_ARGUMENT_BYTE_LENGTH));

/** A bare word (a path, a sampler, `NaN`) needs no quotes; whether it suits is for its parameter to say. */
function parseValue(name: string, text: string): unknown {
  const path = text.startsWith("@") ? text.slice(1) : undefined;
  const json = path === undefined ? text : readJsonFile(path);
  try {
    return parse(json, null, parseNumber);
  } catch (error) {
    const reason = error instanceof SyntaxError ? error.message : "it is nested too deeply";
    if (path !== undefined) fail("bad-json", `${path}, given for "${name}", is not JSON: ${reason}.`);
    if (/^\s*[[{"]/.test(text)) {
      const hint = `Put the whole option in single quotes, and field names in double ones: '${name}={"x":1}'`;
      throw new WrongCall(`The value of --arg ${name} is not JSON: ${reason}.`, hint);
    }
    return /^[+-]?(\d+\.|\d*\.?\d+)(e[+-]?\d+)?f?$/i.test(text) ? Number.parseFloat(text) : text;
  }
}

export function parseArguments(assignments: readonly Assignment[]): Record<string, unknown> {
  return Object.fromEntries(assignments.map(([name, text]) => [name, parseValue(name, text)]));
}
