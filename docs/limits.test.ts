import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { formatCount, DOCUMENT_LIMITS as GRAPH } from "#shared/graph/file/limits";
import { MAX_STEPS } from "#shared/graph/history/history";
import { MAX_CURVE_POINTS, MAX_RAMP_STOPS } from "#shared/graph/socket-types";
import { MAX_FORMULA_LENGTH } from "#shared/library/formula";
import { MAX_ITEMS } from "#shared/plan/launch";
import { LIMITS as SCRIBBLE } from "#shared/scribble/limits";
import { MAX_CELL_COUNT, MAX_COLUMN_COUNT, MAX_ROW_COUNT, MAX_ROW_LENGTH } from "#shared/table/read-table";
import { MAX_ARGUMENT_BYTE_LENGTH } from "../electron/cli/poem-arguments";
import { MAX_EARLIER_COPIES } from "../electron/host/documents/recovery";
import { FORMATS } from "../electron/host/media/formats";
import { MAX_PHOTO_BYTE_LENGTH } from "../electron/host/media/photo";
import { MAX_TABLE_BYTE_LENGTH } from "../electron/host/tables/open-table";

const millions = (count: number) => Math.floor(count / 1e6);
const { png, ...otherFormats } = FORMATS;

/** Each row by how it starts, in the table's order. */
const ROWS: [string, ...number[]][] = [
  ["Characters, also", GRAPH.fileLength],
  ["Numbers, texts", GRAPH.fileValues],
  ["Nodes on one canvas", GRAPH.nodes],
  ["Nodes with all groups", GRAPH.expandedNodes],
  ["Frames within frames", GRAPH.nesting],
  ["A group's inputs", GRAPH.sockets],
  ["A frame's slots", GRAPH.slots],
  ["A formula's", MAX_FORMULA_LENGTH],
  ["A ramp's", MAX_RAMP_STOPS],
  ["A curve's", MAX_CURVE_POINTS],
  ["The picture's width", GRAPH.pictureSide],
  ["Frames on the time bar", GRAPH.frameCount],
  ["Frames a second", GRAPH.framesPerSecond],
  ["Items of a list", MAX_ITEMS],
  ["Megapixels at 8", millions(MAX_PHOTO_BYTE_LENGTH / 4)],
  ["Megapixels at 16", millions(MAX_PHOTO_BYTE_LENGTH / 8)],
  ["Megabytes", millions(MAX_TABLE_BYTE_LENGTH)],
  ["Rows", MAX_ROW_COUNT],
  ["Columns", MAX_COLUMN_COUNT],
  ["Rows times columns", MAX_CELL_COUNT],
  ["A row's", MAX_ROW_LENGTH],
  ["PNG: megapixels at 8", millions(png.maxPixelCount)],
  ["PNG: megapixels at 16", millions(png.maxPixelCount / 2)],
  ...Object.values(otherFormats).map((each): [string, number, number] => [
    each.label,
    millions(each.maxPixelCount),
    each.maxSide,
  ]),
  ["Characters, over", SCRIBBLE.sourceLength],
  ["Tokens, over", SCRIBBLE.sourceTokens],
  ["Includes", SCRIBBLE.includes],
  ["Includes within", SCRIBBLE.includeDepth],
  ["Tokens handled", SCRIBBLE.macroTokens],
  ["Brackets", SCRIBBLE.nesting],
  ["Macro arguments", SCRIBBLE.nesting / 2],
  ["Calls after", SCRIBBLE.calls],
  ["Tokens after", SCRIBBLE.outputTokens],
  ["Characters after", SCRIBBLE.outputLength],
  ["Scopes", SCRIBBLE.lookupSteps],
  ["Megabytes", millions(MAX_ARGUMENT_BYTE_LENGTH)],
  ["Steps", MAX_STEPS],
  ["Earlier copies", MAX_EARLIER_COPIES],
];

test("the table of limits says what the code does", () => {
  const lines = readFileSync(new URL("limits.md", import.meta.url), "utf8").match(/^\|.*/gm)!;
  const written = lines.slice(2).map((line) =>
    line
      .split("|")
      .slice(2, 4)
      .map((cell) => cell.trim()),
  );
  expect(written).toEqual(
    ROWS.map(([start, ...figures]) => [
      expect.stringMatching(`^${start}`),
      figures.map(formatCount).join("; "),
    ]),
  );
});
