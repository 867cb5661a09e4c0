import { type FileHandle, open } from "node:fs/promises";
import { basename, isAbsolute, relative, resolve, sep } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { DOCUMENT_LIMITS } from "#shared/graph/file/limits";
import { printDocument } from "#shared/graph/file/print-document";
import { fail } from "#shared/protocol/diagnostic-error";
import { mapFilePaths } from "../documents/file-paths";
import { byteLengthFor, requirePlainFile } from "../documents/read-file";
import type { Project } from "../pipeline/types";
import { withLibraryCopies } from "../scribbles/library-copies";
import { failToRead } from "./file-errors";
import { PNG_SIGNATURE, pngChunk } from "./png-chunks";

/** How our `iTXt` chunk starts: its keyword, then "compressed with zlib", no language, no translation. */
const CHUNK_START = Buffer.from("quibble-graph\0\x01\0\0\0", "latin1");
const MAX_BYTE_LENGTH = byteLengthFor(DOCUMENT_LIMITS.fileLength);
/** Ours comes second. Pictures have a handful before their pixels, and each takes a read. */
const MAX_CHUNK_COUNT = 1000;

/**
 * A picture gets shared, so it names no folder above itself or the document: a file elsewhere is
 * known by its name alone.
 */
function sharedPath(file: string, pictureDirectory: string, documentDirectory: string): string {
  const descent = (from: string): string[] => relative(from, file).split(sep);
  const isWithin = (from: string): boolean => descent(from)[0] !== ".." && !isAbsolute(relative(from, file));
  const named = descent(pictureDirectory).filter((part) => part !== "..");
  const isDiscreet =
    isWithin(pictureDirectory) ||
    (isWithin(documentDirectory) && named.length <= descent(documentDirectory).length);
  return isDiscreet ? descent(pictureDirectory).join("/") : basename(file);
}

/** The chunk that carries the project's graph in a PNG written to `pictureDirectory`. */
export function graphChunk({ document, library, directory }: Project, pictureDirectory: string): Buffer {
  const shared = mapFilePaths(withLibraryCopies(library, document), library.definitions, (path) =>
    sharedPath(resolve(directory, path), pictureDirectory, directory),
  );
  return pngChunk("iTXt", Buffer.concat([CHUNK_START, deflateSync(printDocument(shared))]));
}

async function findGraphData(file: FileHandle): Promise<Buffer | undefined> {
  const read = async (position: number, length: number): Promise<Buffer> => {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  };
  if (!(await read(0, PNG_SIGNATURE.length)).equals(PNG_SIGNATURE)) return undefined;
  for (let position = PNG_SIGNATURE.length, count = 0; count < MAX_CHUNK_COUNT; count++) {
    const head = await read(position, 8 + CHUNK_START.length);
    const type = head.toString("latin1", 4, 8);
    if (!/^[a-z]{4}$/i.test(type) || type === "IDAT") return undefined;
    const length = head.readUInt32BE(0);
    if (type === "iTXt" && head.subarray(8).equals(CHUNK_START)) {
      return (await read(position + 8, Math.min(length, MAX_BYTE_LENGTH))).subarray(CHUNK_START.length);
    }
    position += length + 12;
  }
  return undefined;
}

/** The text of the document that a PNG carries, with paths from the PNG's folder. Other files have none. */
export async function readEmbeddedGraph(path: string): Promise<string | undefined> {
  requirePlainFile(path);
  let data: Buffer | undefined;
  try {
    const file = await open(path);
    data = await findGraphData(file).finally(() => file.close());
  } catch (error) {
    failToRead(path, error);
  }
  try {
    return data && inflateSync(data, { maxOutputLength: MAX_BYTE_LENGTH }).toString();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE")
      fail(
        "file-too-large",
        `The graph inside ${path} is too large: the limit is ${MAX_BYTE_LENGTH / 1e6} MB.`,
      );
    return fail("damaged-graph", `The graph inside ${path} is damaged.`);
  }
}
