import { describe, expect, test } from "vitest";
import { compileText, messagesOf, programOf, type Surroundings } from "../testing/compile-text";

const squeeze = (text: string) => text.replace(/\s+/g, "");
const kernelsOf = (text: string, surroundings?: Surroundings) =>
  programOf(text, surroundings).kernels.map(({ name }) => name);

/** What the compiler itself makes of `use`: undefining the macros afterwards leaves it no choice but to expand. */
function expand(macros: string, use: string) {
  const undefines = [...macros.matchAll(/#define (\w+)/g)].map(([, name]) => `#undef ${name}`).join("\n");
  const { code } = programOf(`${macros}\n__poem p(){ __probe(${use}); }\n${undefines}`);
  return /__probe\((.*)\);/s.exec(code)![1]!;
}

describe("macros", () => {
  test.each([
    [
      "#define x 2\n#define f(a) f(x * (a))\n#define z z[0]",
      "f(y+1) + f(f(z))",
      "f(2 * (y+1)) + f(2 * (f(2 * (z[0]))))",
    ],
    ["#define f(a) a*g\n#define g(a) f(a)", "f(2)(9)", "2*9*g"],
    [
      "#define t(x, y, z) x ## y ## z",
      "t(1,2,3), t(,4,5), t(6,,7), t(8,9,), t(,,1), 0 t(,,)",
      "123, 45, 67, 89, 1, 0",
    ],
    [
      "#define CAT(a, b) a##b\n#define N 4\n#define X(a, b) CAT(a, b)",
      "CAT(f, N), X(f, N), 1 CAT(<, <) 2",
      "fN, f4, 1 << 2",
    ],
    ["#define L(f, ...) g(f, ##__VA_ARGS__)", "L(1), L(1, 2, (3, 4))", "g(1), g(1, 2, (3, 4))"],
    ["#define L(f, rest...) g(f __VA_OPT__(,) rest)", "L(1), L(1, 2)", "g(1), g(1, 2)"],
    ["#define f(a) a\n#define g f\n#define none()", "g + g(1) none()", "f + 1"],
    ["#define f(a) [a]", "f(1\n#if 0\n2\n#else\n+ 3\n#endif\n)", "[1 + 3]"],
    ["#define sum 1\\\n0 + \\\r\n 2", "s\\\num", "10 + 2"],
  ])("%j expands %j", (macros, use, expected) => {
    expect(squeeze(expand(macros, use))).toBe(squeeze(expected));
  });

  test("# quotes its argument as written", () => {
    expect(expand("#define S(x) #x", 'S( a  +/**/"b\\n" )')).toBe('"a + \\"b\\\\n\\""');
  });

  test("tokens that an expansion brings together stay apart", () => {
    expect(expand("#define M -\n#define I(x) x", "M-1 + -M 1 + I(a)b")).toBe("- -1 + - - 1 + a b");
  });
});

describe("conditions", () => {
  test.each([
    ["1 + 2 * 3 == 7 && (1 << 4) - 0x10 == 0 && 010 == 8", true],
    ["-1 < 0u", false],
    ["-1 < 0 && ~0 == -1 && !0 && 7 / 2 == 3 && -7 % 2 == -1", true],
    ["0 && 1 / 0 || (1 ? 2 : 1 / 0) == 2", true],
    ["'a' == 97 && '\\n' == 10", true],
    ["defined TWO && defined(TWO) && TWO == 2 && !defined NOTHING && NOTHING == 0", true],
    ["__OPENCL_VERSION__ == CL_VERSION_1_2 && defined(M_PI_F) && INT_MAX > 65535", true],
    ["defined(cl_khr_fp64) || __has_builtin(x)", false],
  ])("#if %s is %s with no device", (condition, holds) => {
    expect(
      kernelsOf(`#define TWO 2\n#if ${condition}\n__poem yes(){}\n#else\n__poem no(){}\n#endif`),
    ).toEqual([holds ? "yes" : "no"]);
  });

  test("the device's extensions, version and macros decide which definitions exist", () => {
    const text =
      "#if defined(cl_khr_fp64) && __OPENCL_C_VERSION__ >= 200 && __IMAGE_SUPPORT__\n__poem fancy(){}\n#endif";
    const target = { cVersion: 300, extensions: ["cl_khr_fp64"], macros: { __IMAGE_SUPPORT__: "1" } };
    expect(kernelsOf(text, { target })).toEqual(["fancy"]);
    expect(kernelsOf(text, { target: { ...target, cVersion: 120 } })).toEqual([]);
  });

  test("a conditional around plain C is the driver's, with or without a device", () => {
    const text =
      "#ifdef cl_khr_fp64\n#define WIDE 1\n#endif\n#if WIDE\ntypedef double real;\n#else\n#error no doubles\n#endif\n";
    expect(programOf(text).code).toBe(text);
    expect(programOf(text, { target: { cVersion: 120, extensions: ["cl_khr_fp64"] } }).code).toBe(text);
  });

  test("a conditional that no device can change is decided", () => {
    expect(
      programOf("#define N 2\n#if N == 1\nint a;\n#elif N == 2\nint b;\n#else\nint c;\n#endif\n").code,
    ).toBe("#define N 2\nint b;\n");
  });

  test("a default for a build option can be given inside a definition", () => {
    const { code } = programOf("__poem p(int n){\n#ifndef QB_N\n#define QB_N 1\n#endif\nn = QB_N; }");
    expect(code).toMatch(/^#ifndef QB_N\n#define QB_N 1\n#endif\n/);
    expect(code).toContain("n = QB_N;");
  });
});

describe("includes", () => {
  const files = {
    "guarded.h": "#ifndef GUARDED\n#define GUARDED\nint guarded;\n#endif // The last line has no end.",
    "once.h": "#pragma once\nint once;",
    "each.h": "int NAME;",
  };

  test("#include pastes its text each time that C would", () => {
    const { code } = programOf(
      `#include "guarded.h"\n#include "guarded.h"\n#include "once.h"\n#include <once.h>\n#define PATH "each.h"
#define NAME a\n#include PATH\n#undef NAME\n#define NAME b\n#include "each.h"\n#include <driver.h>`,
      { files },
    );
    expect(code.match(/^(int \w+;|#include.*)/gm)).toEqual([
      "int guarded;",
      "int once;",
      "int NAME;",
      "int NAME;",
      "#include <driver.h>",
    ]);
  });

  test("#include can stand in a body, and a skipped region includes nothing", () => {
    const { code } = programOf(
      '#ifdef NEVER\n@include "absent.qbl"\n#endif\n__poem p(){\n#include "each.h"\nNAME = 1; }',
      { files },
    );
    expect(code).toContain("    int NAME;\n    NAME = 1;");
  });

  test("an error in an included file names that file", () => {
    expect(
      messagesOf('@include "part.qbl"\n__poem p(){ @VCALL v(); }', {
        files: { "part.qbl": "\n__verse v(){ gone++; }" },
      }),
    ).toMatch(/^part\.qbl:2:14: error: "gone".*main\.qbl:2:20: note/s);
  });
});

describe("extensions", () => {
  const block =
    "#pragma OPENCL EXTENSION acme : begin 2.0\nint acme_one(void){ return 1; }\n#pragma OPENCL EXTENSION acme : end\n";
  const enable = "#pragma OPENCL EXTENSION acme : enable\n";
  const target = { cVersion: 200, extensions: [] };

  test("the driver never hears of a registered extension", () => {
    expect(programOf(block + enable, { target }).code).toBe(
      "#define acme 1\nint acme_one(void){ return 1; }\n",
    );
  });

  test("a block for a newer version is dropped", () => {
    expect(programOf(block).code).not.toContain("acme_one");
    expect(compileText(block + enable).diagnostics).toMatchObject([
      { code: "extension-too-new", location: { line: 4 } },
    ]);
  });

  test("enabling applies in text order across includes, and through _Pragma", () => {
    const use = "int use(void){ return acme_one(); }";
    const files = { "on.qbl": '_Pragma("OPENCL EXTENSION acme : enable")' };
    expect(messagesOf(`${block}@include "on.qbl"\n${use}`, { target, files })).toBe("");
    expect(messagesOf(`${block}${use}\n@include "on.qbl"`, { target, files })).toContain(
      'needs extension "acme"',
    );
  });

  test("an extension that the device lacks gets a warning before any build", () => {
    const text = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
    expect(compileText(text, { target }).diagnostics).toMatchObject([
      { severity: "warning", code: "missing-extension" },
    ]);
    expect(messagesOf(text)).toBe("");
    expect(messagesOf(`#ifdef cl_khr_fp16\n${text}#endif`, { target })).toBe("");
  });

  test("a device's extension stays enabled for a poem written while it was", () => {
    const { code } = programOf(
      "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n__poem p(){ half h; }\n#pragma OPENCL EXTENSION all : disable",
    );
    expect(code).toMatch(
      /disable\n#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n/,
    );
  });
});
