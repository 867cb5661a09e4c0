import { expect, test } from "vitest";
import { flattenScribble } from "./flatten";
import { portableScribble } from "./portable";

const portable = (text: string, files: Record<string, string> = {}) =>
  portableScribble({ path: "a.qbl", text }, (path) => ({ path, text: files[path]! }));
const poemOf = (text: string) => text.slice(text.indexOf("__poem")).replace(/\s+/g, " ").trim();

const ADD = "__verse add(float a, float *sum | float b = 1){ *sum = a + b; }\n";

test("arguments become plain names, and every keyword ends in a semicolon", () => {
  const text = portable(`${ADD}__poem p(float x){ float y; @VCALL add(2 * x, &y | b = x); }`);
  expect(text).toContain("float b = 1;)");
  expect(poemOf(text)).toBe(
    "__poem p(float x){ float y; float add_a = 2 * x; @VCALL add(add_a, &y | b = x;); }",
  );
});

test.each([
  "if (x) @VCALL add(2 * x, &y);",
  "@VCALL add(x + 1, &y | b = x++;);",
  "@VCALL add(x /* kept */ + 1, &y);",
])("%s keeps its arguments where they are", (call) =>
  expect(portable(`${ADD}__poem p(float x){ float y; ${call} }`)).toContain(call),
);

test("a long call gets a line for each argument", () => {
  const long = "x".repeat(90);
  expect(portable(`${ADD}__poem p(float ${long}){\n  @VCALL add(${long}, 0 | b = 2;);\n}`)).toContain(
    `  @VCALL add(${long},\n             0 |\n             b = 2;);`,
  );
});

test("each included file is written out once", () => {
  const files = { "b.qbl": '@include "c.qbl"\nint b();', "c.qbl": '@include "b.qbl"\nint c();' };
  expect(portable('@include "b.qbl"\n#include "c.qbl"\n', files).trim()).toBe("int c();\nint b();");
});

test("flattening expands stanzas and keeps the calls of simple verses", () => {
  const flat = flattenScribble(`${ADD.replace("1)", "1;)")}
    __stanza twice(){ for (int _i = 0; _i < 2; _i++) __split_stanza(); }
    __verse count(float *n){ *n += _i; }
    __poem p(__global float *out){
      float y = 0;
      @SCALL twice(){ @SCALL twice(){ @VCALL add(y, &y | b = 2;); } }
      @SCALL twice(){ @VCALL count(&y); }
      out[_idx] = y;
    }`);
  expect(flat).not.toMatch(/@SCALL|__stanza|__kernel|get_global_id/);
  expect(flat.match(/@VCALL.*/g)).toEqual(["@VCALL add(y, &y | b = 2;);", "@VCALL count(&y);"]);
});

test.each([
  ["returns", "__verse v(float *r){ if (*r) return; *r = 1; }", "@VCALL v(&y);"],
  ["breaks", "__verse v(float *r){ if (*r) break; }", "for (;;) @VCALL v(&y);"],
  ["is passed its parameters crosswise", "__verse v(float x, float y){ x += y; }", "@VCALL v(y, x);"],
  ["needs its defaults", "__verse v(float k = 2;){ y = k; }", "@VCALL v();"],
  ["reads a hidden constant", "__constant float x = 1; __verse v(float *r){ *r = x; }", "@VCALL v(&y);"],
])("a verse that %s is expanded, since the original compiler would misread it", (_, verse, call) => {
  expect(flattenScribble(`${verse}\n__poem p(float x){ float y = 0; ${call} }`)).not.toContain("@VCALL");
});

test("nothing is left that the original compiler takes for a body or a call", () => {
  const flat = flattenScribble(`// Use it as @VCALL v.
    __verse v(float2 *r | float2 k = (float2){1, 2};){ *r = k; /* } */ }
    __poem p(){ float2 y; @VCALL v(&y); }`);
  expect(flat).toContain("#define DEFAULT_v__k (float2){1, 2}");
  expect([flat.match(/@VCALL/g), flat.match(/\/\*/g)]).toEqual([["@VCALL"], null]);
});
