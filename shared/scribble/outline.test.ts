import { expect, test } from "vitest";
import { outline } from "./outline";

const read = (text: string) => outline({ path: "a.qbl", text });

test("lists every kind of item with the names that it defines", () => {
  const { items, diagnostics } = read(`@include "QB/points.qbl"
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define TWICE(x) (2 * (x))
#ifndef QB_LANES
#define QB_LANES 1
#endif
typedef struct __attribute__((packed)) { float x, y; } pair;
enum mode { FAST = 1, SLOW };
struct node { int id; };
__constant float table[2] = {1, 2}, single = 3;
static inline float halve(float x) { return x / TWICE(1); };
__verse later(){// not written yet}
__stanza loop(){ __split_stanza(); }
__poem run(){ @SCALL loop(){ @VCALL later(); halve(1); } }`);
  expect(diagnostics).toEqual([]);
  expect(items.map((item) => [item.kind, ...item.names].join(" "))).toEqual([
    "include QB/points.qbl",
    "directive",
    "macro TWICE",
    "conditional QB_LANES",
    "declaration pair",
    "declaration mode FAST SLOW",
    "declaration node",
    "declaration table single",
    "declaration halve",
    "verse later",
    "stanza loop",
    "poem run",
  ]);
  expect(items.at(-1)).toMatchObject({
    calls: [
      { kind: "stanza", name: "loop" },
      { kind: "verse", name: "later" },
    ],
    mentions: ["halve"],
  });
});

test("reads parameters as they are written", () => {
  const [verse] = read(
    "__verse v(const float2 start[QB_LANES], __global const float4 *restrict p, level | float2 c = (float2)(1, 2); int m = 1 | 2){}",
  ).items;
  expect(verse?.parameters).toMatchObject([
    { name: "start", baseType: "float2", isConst: true, isPointer: false, arrayLength: "QB_LANES" },
    { name: "p", baseType: "float4", space: "global", isConst: true, isPointer: true },
    { name: "level", space: "private" },
    { name: "c", defaultText: "(float2)(1, 2)" },
    { name: "m", defaultText: "1 | 2" },
  ]);
  expect(verse?.parameters[2]?.baseType).toBeUndefined();
});

test("an item's comment is the one directly above it", () => {
  const text =
    "// Licence.\r\n\r\n// One.\r\n// Two.\r\nint a; // Trailing.\r\nint b;\r\n/** Doc. */\r\n__verse v(){}";
  const { items } = read(text);
  expect(items.map((item) => item.comment)).toEqual(["// One.\n// Two.", undefined, "/** Doc. */"]);
  expect(items.map(({ location }) => text.slice(location.start, location.end))).toEqual([
    "int a;",
    "int b;",
    "__verse v(){}",
  ]);
});

test("an unclosed definition is reported and the next is still read", () => {
  const { items, diagnostics } = read("__verse a(){ if (1) {\n}\n__verse b(int n){}");
  expect(diagnostics).toMatchObject([{ code: "unclosed-bracket", location: { line: 1 } }]);
  expect(items[1]).toMatchObject({ names: ["b"], parameters: [{ name: "n" }] });
});
