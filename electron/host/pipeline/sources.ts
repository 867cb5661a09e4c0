import { resolve } from "node:path";
import type { SourceRequest } from "#shared/graph/flat/flatten";
import { fail } from "#shared/protocol/diagnostic-error";
import { openPhoto } from "../media/photo";
import type { SourceData } from "./types";

/** Reads the photos and tables of a document that lies in `directory`. */
export function sourceOpener(directory: string): (request: SourceRequest) => Promise<SourceData> {
  return async ({ kind, file }) =>
    kind === "photo" ? openPhoto(resolve(directory, file)) : fail("no-tables", "Tables cannot be read yet.");
}
