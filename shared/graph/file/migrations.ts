import { FORMAT_VERSION } from "../schema";
import type { JsonSource } from "./json-source";

type Json = Record<string, unknown>;

/** By format: how a file in that format becomes one in the next. */
const MIGRATIONS: ReadonlyMap<number, (data: Json) => Json> = new Map();

/** The source's value in today's format. `what` names the kind of file, as in "a document". */
export function migrate(source: JsonSource, fileName: string, what: string): Json {
  let data = source.value as Json;
  const format = data?.format;
  if (typeof format !== "number" || !Number.isInteger(format) || format < 1) {
    source.refuse(["format"], "not-a-document", `${fileName} is not ${what}: it has no "format" number.`);
  }
  if (format > FORMAT_VERSION) {
    source.refuse(
      ["format"],
      "newer-format",
      `${fileName} uses format ${format}; this app reads up to ${FORMAT_VERSION}. Update the app to open it.`,
    );
  }
  for (const [from, step] of MIGRATIONS) if (from >= format) data = { ...step(data), format: from + 1 };
  return data;
}
