import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { parseDocument } from "#shared/graph/file/parse-document";
import type { GraphDocument } from "#shared/graph/schema";
import type { OutputData } from "#shared/protocol/engine";
import { assetsDirectory, packageDirectory } from "../../paths";

export const MAX_DIFFERING_PIXELS = 3000;

export function readExample(name: string): GraphDocument {
  return parseDocument(readFileSync(join(assetsDirectory, "examples", `${name}.qgraph`), "utf8"), name)
    .document!;
}

/** Against the picture that James Schloss's Quibble renders for the same example. */
export function differingPixels(name: string, picture: OutputData | undefined): number {
  const reference = PNG.sync.read(
    readFileSync(join(packageDirectory, "electron/host/pipeline/fixtures", `${name}.png`)),
  );
  const [expected, actual] = [reference.data, picture?.bytes ?? []].map(
    (bytes) => new Uint32Array(new Uint8Array(bytes).buffer),
  );
  return expected!.reduce((count, pixel, index) => count + Number(pixel !== actual![index]), 0);
}
