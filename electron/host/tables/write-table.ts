import { createWriteStream } from "node:fs";
import { resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { fail } from "#shared/protocol/diagnostic-error";
import type { OutputData } from "#shared/protocol/engine";
import { nearestFloat } from "#shared/table/floats";
import { type OutputColumn, outputColumns } from "#shared/table/output-columns";
import { pickColumn } from "#shared/table/read-table";
import { tableInput } from "#shared/table/table-node";
import { type CsvColumn, csvHeader, csvRows, numberCell } from "#shared/table/write-csv";
import { writeOutputFile } from "../media/output-file";
import type { Drawing, RenderToFileOptions } from "../media/render-to-file";
import type { Project } from "../pipeline/types";
import { openColumn, readTableFile } from "./open-table";

/** By Output node's label: the cells, as written, of a Table that is wired straight into it. */
export async function passedThrough({
  document: { nodes },
  directory,
}: Project): Promise<Map<string, string[]>> {
  const wanted = new Map<string, { label: string; header: string }[]>();
  for (const { type, label = "Output", wires, bypassed } of Object.values(nodes)) {
    const source = wires?.value?.node;
    if (type !== "@output" || bypassed || !source || nodes[source]?.type !== "@table") continue;
    const path = resolve(directory, tableInput(nodes, source, "file"));
    const { header } = await openColumn(path, tableInput(nodes, source, "column"));
    wanted.getOrInsert(path, []).push({ label, header });
  }
  const written = new Map<string, string[]>();
  for (const [path, uses] of wanted) {
    const headers = uses.map(({ header }) => header);
    const table = await readTableFile(path, headers);
    for (const { label, header } of uses) written.set(label, pickColumn(table, header).written ?? []);
  }
  return written;
}

function csvColumn({ header, length, at }: OutputColumn, written: readonly string[] = []): CsvColumn {
  const cell = (index: number): string => {
    const text = written[index];
    // The file may have changed since the run.
    return text && nearestFloat(text) === at(index) ? text : numberCell(at(index));
  };
  return { header, length, cell };
}

function columnsOf(outputs: readonly OutputData[], written: Map<string, string[]>): CsvColumn[] {
  if (outputs.length === 0)
    fail("no-outputs", "There is no table to write: nothing is wired into an Output node.");
  return outputs.flatMap((output) =>
    outputColumns(output).map((column) => csvColumn(column, written.get(output.name))),
  );
}

/**
 * Writes a graph's Output nodes as the columns of a CSV file, which appears whole or not at all.
 * Several frames follow each other, told apart by a first column `frame`.
 */
export async function drawToTable(
  drawing: Drawing,
  path: string,
  options: RenderToFileOptions,
): Promise<{ files: string[] }> {
  const { first, last } = options.frames ?? { first: 0, last: 0 };
  async function* lines(): AsyncGenerator<string> {
    let written: Map<string, string[]> | undefined;
    for await (const rendered of drawing.frames(options)) {
      options.onFrame?.(rendered);
      written ??= (await drawing.writtenCells?.()) ?? new Map<string, string[]>();
      const columns = columnsOf(rendered.outputs, written);
      const length = Math.max(...columns.map((column) => column.length));
      if (last > first) columns.unshift({ header: "frame", length, cell: () => String(rendered.frame) });
      if (rendered.frame === first) yield csvHeader(columns);
      yield* csvRows(columns);
    }
  }
  const { signal } = options;
  await writeOutputFile(path, signal, (temporary) =>
    pipeline(lines, createWriteStream(temporary), { signal }),
  );
  return { files: [path] };
}
