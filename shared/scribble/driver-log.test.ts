import { expect, test } from "vitest";
import { mapDriverLog } from "./driver-log";
import { formatDiagnostic } from "./format-diagnostic";
import { programOf } from "./testing/compile-text";

const program = programOf(
  `@include "part.qbl"
__stanza outer(){ @VCALL inner(1); }
__poem run(__global float *out){
    @SCALL outer(){ out[0] = /* é */ blame(2); }
}`,
  {
    files: {
      "part.qbl": "#define BAD(x) wrong(x)\n__verse inner(float x){\n    out[1] = sine(x) + BAD(x);\n}",
    },
  },
);

/** Where `word` is in the output, as a driver counts: `line:column`, in bytes. */
function placeOf(word: string) {
  const lines = program.code.slice(0, program.code.lastIndexOf(word)).split("\n");
  return `${lines.length}:${Buffer.byteLength(lines.at(-1)!) + 1}`;
}

const at = placeOf("sine");

test.each([
  [
    "PoCL",
    `error: /home/me/.cache/pocl/kcache/tempfile_Ab12.cl:${at}: no sine\nDevice cpu failed to build the program\n`,
  ],
  [
    "Intel",
    `Compilation started\n1:${at}: error: no sine\n    out[1] = sine(x);\n             ^\nCompilation failed\n`,
  ],
  ["NVIDIA", `<kernel>:${at}: error: no sine\r\n    out[1] = sine(x);\r\n             ^\r\n`],
  ["older NVIDIA", `:${at}: error: no sine\n`],
  ["Apple", `<program source>:${at}: error: no sine\n`],
  ["a driver on Windows", `C:\\Temp\\input.cl:${at}: error: no sine\n`],
])("the log of %s maps to the scribble, with the calls that led there", (_, log) => {
  const diagnostics = mapDriverLog(log, program);
  expect(diagnostics).toMatchObject([{ log }]);
  expect(formatDiagnostic(diagnostics[0]!)).toBe(`part.qbl:3:14: error: no sine
    out[1] = sine(x) + BAD(x);
             ^^^^
main.qbl:2:26: note: in "inner", called here
main.qbl:4:12: note: in "outer", called here`);
});

test("NVIDIA's assembler gives no place, and its remarks are not the fault", () => {
  const log = `(): Warning: Function run is a kernel, so overriding noinline attribute.
ptxas error   : Entry function 'run' uses too much shared data (0x61a84 bytes, 0x38c00 max)`;
  expect(mapDriverLog(log, program)).toMatchObject([
    { message: expect.stringMatching(/^Entry function 'run' uses/) },
  ]);
});

test("a block is its caller's text, and columns count bytes", () => {
  const [diagnostic] = mapDriverLog(`<kernel>:${placeOf("(2)")}: error: bad call`, program);
  expect(diagnostic?.location).toMatchObject({ file: "main.qbl", line: 4, column: 43 });
  expect(diagnostic?.notes).toBeUndefined();
});

test("a fault in a macro points at its use and at its spelling", () => {
  const log = `error: /tmp/a.cl:${placeOf("BAD")} <Spelling=/tmp/a.cl:${placeOf("wrong")}>: use of '_cl_wrong'`;
  const [diagnostic] = mapDriverLog(log, program);
  expect(diagnostic).toMatchObject({ message: "use of 'wrong'", location: { line: 3, column: 24 } });
  expect(diagnostic?.notes?.at(-1)?.location).toMatchObject({ file: "part.qbl", line: 1, column: 16 });
});

test("errors come before warnings, and notes in the driver's own headers are left out", () => {
  const log = `<kernel>:${placeOf("blame")}: warning: odd\n<kernel>:${at}: error: no match\ncl_kernel.h:3:1: note: candidate`;
  const diagnostics = mapDriverLog(log, program);
  expect(diagnostics.map(({ severity, notes }) => [severity, notes?.length])).toEqual([
    ["error", 2],
    ["warning", undefined],
  ]);
});

test.each([
  ["", "the driver could not build the program"],
  ["out of registers", "the driver could not build the program: out of registers"],
  ["ptxas fatal   : Unresolved extern function 'sine'", "Unresolved extern function 'sine'"],
  ["<kernel>:9999:1: error: past the end", "past the end"],
])("the log %j gives one diagnostic with no place", (log, message) => {
  const diagnostics = mapDriverLog(log, program);
  expect(diagnostics).toEqual([{ severity: "error", code: "driver", message, log }]);
  expect(formatDiagnostic(diagnostics[0]!)).toBe(`error: ${message}`);
});
