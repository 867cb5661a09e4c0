import Papa from "papaparse";
import { expect, test } from "vitest";
import { csvHeader, csvRows, numberCell } from "./write-csv";

const column = (header, values = []) => ({
  header,
  length: values.length,
  cell: (row) => numberCell(values[row]),
});

test.each([",", ";", "\t"])("no header is a formula where cells are parted at %j", (delimiter) => {
  const headers = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "\t=A1", "a;=A1", "a\n=A1", 'a;"=A1', "a,=A1"];
  const line = csvHeader(headers.map((header) => column(header)));
  const cells = Papa.parse(line, { delimiter }).data.flat();
  expect(cells.filter((cell) => /^[\s"]*[=+\-@]/.test(cell))).toEqual([]);
});

test("ordinary headers are left alone, and other scripts get a byte order mark", () => {
  expect(csvHeader([column("a-b"), column('say "x", y')])).toBe('a-b,"say ""x"", y"\r\n');
  expect(csvHeader([column("größe")])).toBe("\uFEFFgröße\r\n");
});

test("numbers stay numbers, gaps are empty, and no row is blank", () => {
  const columns = [
    column("a", [-1.5, Number.NaN, Math.fround(0.1), Number.NaN, -Infinity]),
    column("b", [2, 3]),
  ];
  expect([...csvRows(columns)].join("")).toBe("-1.5,2\r\n,3\r\n0.1,\r\nNaN,\r\n-1e999,\r\n");
});
