import { describe, expect, test } from "vitest";
import { MAX_COLUMN_COUNT, MAX_ROW_LENGTH, pickColumn, TableReader } from "./read-table";

function read(text, pieceLength = text.length || 1, kept = []) {
  const reader = new TableReader("t.csv", kept);
  for (let at = 0; at < text.length; at += pieceLength) reader.write(text.slice(at, at + pieceLength));
  return reader.end();
}
const column = (text, header = "amount") => pickColumn(read(text), header);
const valuesOf = (text, header) => [...column(text, header).values];

const CLEAN = "name,amount\nAnn,1234.5\nBo,-2.25\nCy,3\n";

test.each([
  ["nothing amiss", CLEAN],
  ["semicolons and decimal commas", "name;amount\nAnn;1234,5\nBo;-2,25\nCy;3"],
  ["tabs", CLEAN.replaceAll(",", "\t")],
  ["bars", CLEAN.replaceAll(",", "|")],
  ["Windows line ends", CLEAN.replaceAll("\n", "\r\n")],
  ["old Mac line ends", CLEAN.replaceAll("\n", "\r")],
  ["commas for thousands", 'name,amount\nAnn,"1,234.50"\nBo,-2.25\nCy,3'],
  ["points for thousands", "name;amount\nAnn;1.234,5\nBo;-2,25\nCy;3"],
  ["narrow spaces for thousands", "name;amount\nAnn;1\u202f234,5\nBo;\u22122,25\nCy;3"],
  ["apostrophes for thousands", "name;amount\nAnn;1'234.5\nBo;-2.25\nCy;+3"],
  ["a negative in brackets, and exponents", "name,amount\nAnn,1.2345E+03\nBo,(2.25)\nCy,3."],
  ["a title", `Sales, by name\n\n${CLEAN}`],
  ["a title padded by a spreadsheet", `Sales 2024,\n,\n${CLEAN}`],
  ["notes that fill both columns", `Station,12\nExported,today\n\n${CLEAN}`],
  ["a sep= line", `sep=;\n${CLEAN.replaceAll(",", ";")}`],
  [
    "blank lines, rules and comments",
    "name,amount\n----,----\nAnn,1234.5\n\n,\n# checked\nBo,-2.25\n \nCy,3\n\n",
  ],
  ["spaces and quotes", '"name", " Amount "\n"A\nnn", 1234.5\n"B;o", "-2.25"\nCy, 3 '],
  ["separators at the ends of rows", CLEAN.replaceAll("\n", ",\n")],
  ["an unnamed column of row numbers", ",amount\n0,1234.5\n1,-2.25\n2,3"],
  ["one column, a title and decimal commas", "Sales\namount\n1234,5\n-2,25\n3"],
  ["semicolons within its text", "name,amount\na;b,1234.5\nc;d,-2.25\ne;f,3"],
])("a file with %s gives the clean numbers, and no warning", (_, text) => {
  const table = read(text);
  const { values, warnings } = pickColumn(table, "amount");
  expect([[...values], [...table.warnings, ...warnings]]).toEqual([[1234.5, -2.25, 3], []]);
});

test("a long file gives the same wherever its pieces end", () => {
  const rows = Array.from({ length: 60_000 }, (_, row) => `"line\r\n""${row}""","${row}.5"\r\n`);
  const text = `name,amount\r\n${rows.join("")}`;
  expect(text.length).toBeGreaterThan(1.3 * MAX_ROW_LENGTH);
  const { values } = pickColumn(read(text, 1009), "amount");
  expect(values.length).toBe(rows.length);
  expect(values.every((value, row) => value === row + 0.5)).toBe(true);
});

describe("three digits after a mark", () => {
  test.each([
    ["a,amount\nx,1.250\ny,2.500", [1.25, 2.5]],
    ["a\tamount\nx\t1.250\ny\t2.500", [1.25, 2.5]],
    ["a;amount\nx;1.250\ny;2,5", [1250, 2.5]],
    ["a;amount\nx;1,250\ny;0,125", [1.25, 0.125]],
    ['a,amount\nx,"1,250"\ny,"1,000,000"', [1250, 1e6]],
    ["a;amount\n0,5;1.250\n1,5;-7", [1250, -7]],
  ])("are settled by the rest of %j", (text, expected) => {
    expect(valuesOf(text)).toEqual(expected);
  });

  test.each(["a;amount\nx;1.250\ny;2.500", 'a,amount\nx,"1,250"\ny,7', "a\tamount\nx\t1.250\ny\t987"])(
    "get a message in %j",
    (text) => expect(() => column(text)).toThrow(/"1.250" in row 2, which could be 1250 or a thousandth/),
  );
});

test("empty cells are gaps, never zeros, and are counted", () => {
  const { values, warnings } = column("name,amount\nAnn,1\nBo,\n\nCy,N/A\nDi\nEd,2");
  expect([...values]).toEqual([1, Number.NaN, Number.NaN, Number.NaN, 2]);
  expect(warnings).toEqual(['"amount" has 3 empty cells, the first in row 3. They are left out.']);
});

test("a total is left out only as the last row", () => {
  const table = read("name,amount\nTotal,5\nShell,2\nTOTAL:,7\n");
  expect([...pickColumn(table, "").values]).toEqual([5, 2]);
  expect(table.warnings).toEqual(["Row 4 of t.csv is a total, and is left out."]);
});

test("a file with no header keeps its first row, and years may be headers", () => {
  const table = read("1,2\n3,4\n");
  expect([...pickColumn(table, "column 2").values]).toEqual([2, 4]);
  expect(table.warnings).toEqual([expect.stringContaining("no header row")]);
  expect(valuesOf("land,2019,2020\nA,1,2\nB,3,4", "2020")).toEqual([2, 4]);
});

test("a column is found by any spelling of its header, or as the first with numbers", () => {
  const text = "Date,Net Amount,n,N\n2024-01-01,1,2,3\n";
  expect(["net_amount", "", "n", "N"].map((header) => valuesOf(text, header)[0])).toEqual([1, 1, 2, 3]);
});

test("values that a float would change are named, and kept as written on request", () => {
  const { warnings, written } = pickColumn(
    read("id;x\n12;1\n9.007.199.254.740.993;2\n;3\n007,50;4", 9, ["id"]),
    "id",
  );
  expect(warnings[1]).toContain('"9.007.199.254.740.993" in row 3 becomes');
  expect(written).toEqual(["12", "9007199254740993", "", "007.50"]);
});

test.each([
  [`Title\n\n${CLEAN}Di,lots`, "amount", 'Column "amount" has "lots" in row 7, which is not a number'],
  ["name,amount,n\nAnn,oops,x\nBo,2,1\nCy,3,1", "", '"oops" in row 2'],
  ["amount\n1\n0x10\n2", "", '"0x10" in row 3'],
  ["amount\n1\n1e39", "", "numbers go up to 3.4e38"],
  ["a;amount\nx;1.5\ny;2,5", "", 'mixes two ways of writing numbers: "1.5" in row 2 and "2,5" in row 3'],
  [CLEAN, "price", 't.csv has no column "price". Its columns are "name", "amount".'],
  ["a,a\n1,2", "a", '"a (column 1)", "a (column 2)"'],
  ["net a,Net_A\n1,2", "NET A", 'could be "net a", "Net_A"'],
  ["a,b\nx,y", "", "has no column of numbers"],
  [`${CLEAN}Di,1,000.5`, "", "Row 5 of t.csv has more cells than the table has columns"],
  [`${CLEAN}"Di,4\nEd,5`, "", "Row 5 of t.csv has a quote that is not closed"],
  [" \n", "", "t.csv is empty"],
  ["a\0,\0b\0\n\0", "", "not text in UTF-8"],
])("%j with column %j is refused", (text, header, message) => {
  expect(() => column(text, header)).toThrow(message);
});

test("too many columns and an endless row are refused", () => {
  expect(() => read("1,".repeat(MAX_COLUMN_COUNT + 1))).toThrow("more than 4,096 columns");
  expect(() => read(`${CLEAN}"${"x".repeat(2 * MAX_ROW_LENGTH)}`, 2 ** 16)).toThrow(
    "Row 5 of t.csv is too long",
  );
});

test("in a table of one column, blank lines between values are counted as empty cells", () => {
  const { values, warnings } = column('amount\n\n1\n\n""\n2\nNA\n3\n\n\n');
  expect([...values]).toEqual([1, 2, Number.NaN, 3]);
  expect(warnings).toEqual(['"amount" has 3 empty cells, the first in row 4. They are left out.']);
  expect(column("amount\n\n1\n2\n\n").warnings).toEqual([]);
});
