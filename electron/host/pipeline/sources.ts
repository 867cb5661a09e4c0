import { resolve } from "node:path";
import type { SourceRequest } from "#shared/graph/flat/flatten";
import { openPhoto } from "../media/photo";
import { openColumn } from "../tables/open-table";
import type { SourceData } from "./types";

/** Reads the photos and tables of a document that lies in `directory`. */
export function sourceOpener(directory: string): (request: SourceRequest) => Promise<SourceData> {
  return async ({ kind, file, column }) =>
    kind === "photo" ? openPhoto(resolve(directory, file)) : openColumn(resolve(directory, file), column);
}
