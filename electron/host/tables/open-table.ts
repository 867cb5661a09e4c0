import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { fail } from "#shared/protocol/diagnostic-error";
import { pickColumn, type Table, TableReader } from "#shared/table/read-table";
import { failToRead } from "../media/file-errors";
import { FileMemory } from "../media/file-memory";
import type { SourceData } from "../pipeline/types";

export const MAX_TABLE_BYTE_LENGTH = 256_000_000;
/** Other work goes on between pieces, and one takes a few milliseconds. */
const PIECE_BYTE_LENGTH = 2 ** 16;

/** Far quicker than parsing them. Lines end in a line feed, a carriage return or both. */
async function countLines(path: string): Promise<number> {
  let feedCount = 0;
  let returnCount = 0;
  for await (const piece of createReadStream(path, { highWaterMark: 2 ** 20 }) as AsyncIterable<Buffer>) {
    for (let at = 0; at < piece.length; at++) {
      if (piece[at] === 10) feedCount++;
      else if (piece[at] === 13) returnCount++;
    }
  }
  return Math.max(feedCount, returnCount);
}

/** Columns with the `keptHeaders` also give their cells as written. */
export async function readTableFile(path: string, keptHeaders?: readonly string[]): Promise<Table> {
  const name = basename(path);
  const decoder = new TextDecoder();
  try {
    const { size } = await stat(path);
    if (size > MAX_TABLE_BYTE_LENGTH) {
      const message = `${name} is ${Math.ceil(size / 1e6)} MB; the limit is ${MAX_TABLE_BYTE_LENGTH / 1e6} MB.`;
      fail("table-too-large", message, { hint: "Save only the columns that you need." });
    }
    const reader = new TableReader(name, keptHeaders, await countLines(path));
    for await (const piece of createReadStream(path, { highWaterMark: PIECE_BYTE_LENGTH }))
      reader.write(decoder.decode(piece, { stream: true }));
    return reader.end();
  } catch (error) {
    return failToRead(path, error);
  }
}

const tables = new FileMemory(8, async (path, key) => ({ key, table: await readTableFile(path) }));

/** The headers of the columns that hold numbers. */
export async function numericHeaders(path: string): Promise<string[]> {
  const { table } = await tables.get(path);
  return table.columns.filter(({ isNumeric }) => isNumeric).map(({ header }) => header);
}

/** The first column's header and cells, which name the rows. */
export async function rowNamesOf(path: string): Promise<{ header: string; names: string[] }> {
  const { table } = await tables.get(path);
  return { header: table.columns[0]?.header ?? "", names: table.rowNames };
}

/** One column of a CSV or TSV file, which is parsed once for each version of it. Rejects with a `DiagnosticError`. */
export async function openColumn(path: string, wanted: string): Promise<SourceData & { header: string }> {
  const { key, table } = await tables.get(path);
  const { header, values, warnings } = pickColumn(table, wanted);
  return {
    key: `${key}:${header}`,
    header,
    format: "number",
    shape: [values.length],
    warnings: [...table.warnings, ...warnings],
    // A copy, since the engine may be handed the memory itself.
    load: async (): Promise<Uint8Array> => new Uint8Array(values.slice().buffer),
  };
}
