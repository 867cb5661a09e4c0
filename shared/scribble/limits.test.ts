import { expect, test } from "vitest";
import { LIMITS } from "./limits";
import { compileText, programOf } from "./testing/compile-text";

const lines = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join("\n");
const nest = (depth: number, open: string, inner: string, close: string) =>
  open.repeat(depth) + inner + close.repeat(depth);
const poem = (body: string) => `\n__poem run(__global int *out){ ${body} }`;
const chain = (length: number) =>
  lines(length, (i) => `__verse v${i}(){ ${i ? `@VCALL v${i - 1}();` : "out[0]++;"} }`) +
  poem(`@VCALL v${length - 1}();`);
const ONCE = "__stanza s(){ int _n = 0; __split_stanza(); }";
const DEEP = 100_000;

test.each<[string, () => string]>([
  [
    "a verse that doubles 60 times",
    () =>
      `__verse v0(){}${lines(60, (i) => `__verse v${i + 1}(){ @VCALL v${i}(); @VCALL v${i}(); }`)}${poem("@VCALL v60();")}`,
  ],
  [
    "a block that doubles 60 times",
    () => `__stanza s(){ __split_stanza(); __split_stanza(); }${poem(nest(60, "@SCALL s(){", "", "}"))}`,
  ],
  [
    "splits that square 20 times",
    () =>
      `__stanza s0(){ __split_stanza(); __split_stanza(); }${lines(20, (i) => `__stanza s${i + 1}(){ @SCALL s${i}(){ @SCALL s${i}(){ __split_stanza(); } } }`)}${poem("@SCALL s20(){}")}`,
  ],
  [
    "a long comment in a verse called often",
    () => `__verse v(){ /*${"-".repeat(1e6)}*/ }${poem("@VCALL v();".repeat(1000))}`,
  ],
  [
    "a macro that doubles 60 times",
    () => `#define M0 1\n${lines(60, (i) => `#define M${i + 1} M${i} + M${i}`)}\nint x = M60;`,
  ],
  [
    "a macro that doubles 60 times into nothing",
    () => `#define M0\n${lines(60, (i) => `#define M${i + 1} M${i} M${i}`)}\nM60`,
  ],
  ["a name that doubles 60 times", () => `#define P(a) a##a\n#define D(a) P(a)\n${nest(60, "D(", "x", ")")}`],
  [
    "a string that doubles 60 times",
    () => `#define Q(a) #a\n#define S(a) Q(a)\n${nest(60, "S(", '"x"', ")")}`,
  ],
  ["a header that includes itself", () => '#include "main.qbl"\n#include "main.qbl"'],
  ["a long chain of calls", () => chain(5_000)],
  ["deep blocks", () => ONCE + poem(nest(LIMITS.nesting - 4, "@SCALL s(){", "", "}"))],
  ["deep braces", () => poem(nest(DEEP, "{", "", "}"))],
  ["deep parentheses", () => poem(nest(DEEP, "(", "1", ")"))],
  ["deep unbraced statements", () => poem(`${"if (1) ".repeat(DEEP)};`)],
  ["deep conditionals", () => nest(DEEP, "#ifdef A\n", "", "#endif\n")],
  ["deep macro arguments", () => `#define F(x) x\n${nest(DEEP, "F(", "1", ")")}`],
  ["deep pointers", () => `int ${"*".repeat(DEEP)}p;`],
  ["too much text", () => " ".repeat(LIMITS.sourceLength + 1)],
])("refuses %s", (_, text) => {
  expect(compileText(text()).diagnostics).toMatchObject([
    { code: "limit-exceeded", location: { file: "main.qbl" } },
  ]);
});

test.each<[string, () => string]>([
  ["a chain of 1,000 calls", () => chain(1_000)],
  ["500 nested blocks", () => ONCE + poem(nest(500, "@SCALL s(){ out[0] += _n; ", "", "}"))],
  ["1,000 nested braces", () => poem(nest(1_000, "{ int n; ", "", "}"))],
  ["1,000 nested structs", () => nest(1_000, "struct { ", "int n;", "} s;")],
  ["300 nested statement expressions", () => poem(nest(300, "if (({ ", "", " 1; }));"))],
  [
    "1,000 nested conditionals in a poem",
    () => poem(nest(1_000, "\n#ifdef A\n", "out[0] = 1;", "\n#endif\n")),
  ],
  ["500 nested macro arguments", () => `#define F(x) x\nint n = ${nest(500, "F(", "1", ")")};`],
  [
    "a chain of 20,000 macros",
    () => `#define M0 1\n${lines(20_000, (i) => `#define M${i + 1} M${i}`)}\nint n = M20000;`,
  ],
  ["20,000 branches of else if", () => poem(`${"if (out[0]) out[1]++; else ".repeat(20_000)};`)],
  ["20,000 variables", () => poem(lines(20_000, (i) => `int w${i} = ${i ? `w${i - 1}` : 0};`))],
])("compiles %s", (_, text) => {
  expect(compileText(text())).toMatchObject({ diagnostics: [], program: expect.anything() });
});

test("refuses calls within arguments within calls, each short of the limit", () => {
  const verse = (i: number) =>
    `__verse v${i + 1}(int n){ ${nest(200, "@VCALL v0(({ ", `@VCALL v${i}(1);`, " 1; }));")} }`;
  const { diagnostics } = compileText(`__verse v0(int n){}${lines(50, verse)}${poem("@VCALL v50(1);")}`);
  expect(diagnostics).toMatchObject([{ code: "too-deep" }]);
});

test("expands 50,000 calls", () => {
  const { code } = programOf(
    `__verse add(int n){ out[0] += n; }${poem(lines(50_000, (i) => `@VCALL add(${i});`))}`,
  );
  expect(code.match(/out\[0\] \+= n;/g)).toHaveLength(50_000);
});

test("stops reporting after many errors", () => {
  const { diagnostics } = compileText(poem(lines(500, (i) => `out[0] = missing${i};`)));
  expect(diagnostics).toHaveLength(LIMITS.errors + 1);
  expect(diagnostics.at(-1)?.code).toBe("too-many-errors");
});
