import * as fc from "fast-check";
import { expect, test } from "vitest";
import { checkDocument } from "../checks/check-document";
import { addNode } from "../edits/add";
import { copyNodes, pasteNodes } from "../edits/clipboard";
import { promoteToControl } from "../edits/controls";
import { scopeOf } from "../edits/edit";
import { groupNodes, ungroupNode } from "../edits/grouping";
import { toggleKeyframe } from "../edits/keyframes";
import { layoutOf } from "../edits/layout";
import { wrapInStanza } from "../edits/move";
import { deleteAndReconnect } from "../edits/remove";
import { chain, ref, sketch } from "../edits/testing/editor";
import { library } from "../edits/testing/library";
import { setValue } from "../edits/values";
import { DOCUMENT_LIMITS } from "./limits";
import { parseDocument } from "./parse-document";
import { printDocument } from "./print-document";

const parse = (text: string) => parseDocument(text, "rings.qgraph");
const withNodes = (nodes: string) => `{"format": 1, "width": 4, "height": 4,\n"nodes": {\n${nodes}\n}}`;
const node = (more = "") => `{"type": "@time", "x": 0, "y": 0${more}}`;

function sample() {
  const editor = chain();
  editor.apply(toggleKeyframe, ref("noise.scale"), 3);
  editor.apply(promoteToControl, ref("noise.scale"));
  editor.apply(wrapInStanza, ["invert"], "repeat");
  editor.add("blur", { splice: ref("viewer.picture") });
  editor.add("choose", { place: { parent: "poem" } });
  editor.apply(groupNodes, ["tint"]);
  return editor;
}

const { document } = sample();
const text = printDocument(document);

test("a byte order mark, CRLF and a trailing comma change nothing", () => {
  const saved = `\uFEFF${text.replace(/\n}\n$/, ",\n}\n").replaceAll("\n", "\r\n")}`;
  expect(parse(saved)).toEqual({ document, diagnostics: [] });
});

test("the text does not depend on the order of fields, and one change is one line", () => {
  const reversed = Object.entries(document.nodes).map(([id, fields]) => [
    id,
    Object.fromEntries(Object.entries(fields).reverse()),
  ]);
  expect(printDocument({ ...document, nodes: Object.fromEntries(reversed) })).toBe(text);
  const editor = sample();
  editor.apply(setValue, ref("noise.seed"), 99);
  const lines = text.split("\n");
  expect(
    printDocument(editor.document)
      .split("\n")
      .filter((line, index) => line !== lines[index]),
  ).toEqual(['        "seed": 99']);
});

test("an unknown node keeps its values and wires", () => {
  const odd = sketch({
    time: { type: "@time" },
    odd: { type: "from the future", values: { a: [1, 2] }, wires: { b: "time.frame" } },
  });
  expect(parse(printDocument(odd))).toEqual({ document: odd, diagnostics: [] });
});

test.each([
  ["a missing comma", withNodes(`"a": ${node()}\n"b": ${node()}`), "comma", 4],
  ["a no-break space", withNodes(`\u00a0"a": ${node()}`), "no-break space", 3],
  ["a curly quote", withNodes(`“a”: ${node()}`), "curly quote", 3],
  ["a cut file", withNodes(`"a": ${node()}`).slice(0, -3), "cut short", 3],
  ["a duplicate id", withNodes(`"a": ${node()},\n"a": ${node()}`), '"a" appears twice', 4],
  ["__proto__", withNodes(`"__proto__": ${node()}`), "reserved name", 3],
  ["an escaped __proto__", withNodes(`"__pr\\u006fto__": ${node()}`), "reserved name", 3],
  ["constructor", withNodes(`"constructor": ${node()}`), "reserved name", 3],
  ["a missing field", withNodes('"a": {"type": "@time", "x": 0}'), '"nodes.a.y" is missing', 3],
  ["an endless number", withNodes(`"a": ${node(', "order": 1e999')}`), "nodes.a.order", 3],
  ["a slot twice", withNodes(`"a": ${node(', "slots": ["a", "a"]')}`), "appears twice", 3],
  ["a huge picture", withNodes("").replace("4", "9000000"), "limit of 65,536", 1],
  [
    "an endless list",
    withNodes(`"a": ${node(`, "slots": [${"1,".repeat(30_000)}]`)}`),
    "more than 20,000",
    3,
  ],
  [
    "mistakes without end",
    withNodes(
      Array.from(
        { length: 9 },
        (_, id) => `"n${id}": ${node(`, "sockets": [${"{},".repeat(19_000)}]`)}`,
      ).join(),
    ),
    "is missing",
    3,
  ],
  ["deep brackets", "[".repeat(100_000), "too deeply", 1],
  ["other JSON", "[1, 2]", "not a Quibble Canvas document", 1],
  ["a newer format", '{"format": 3, "things": []}', "rings.qgraph uses format 3; this app reads up to 1.", 1],
  ["an empty file", " \n", "is empty", undefined],
  ["a huge file", " ".repeat(DOCUMENT_LIMITS.fileLength + 1), "too large", undefined],
])("%s is refused with its place", (_, input, message, line) => {
  const result = parse(input);
  expect(result.document).toBeUndefined();
  expect(result.diagnostics[0]?.message).toContain(message);
  expect(result.diagnostics[0]?.location?.line).toBe(line);
});

test("frames nested past the limit are refused", () => {
  const frames = Array.from(
    { length: 40 },
    (_, depth) => `"n${depth + 1}": ${node(`, "parent": "n${depth}"`)}`,
  );
  expect(parse(withNodes([`"n0": ${node()}`, ...frames].join(",\n"))).diagnostics).toMatchObject([
    { code: "past-limit" },
  ]);
});

test.each([
  ["dangling-wire", ', "wires": {"in": {"node": "gone", "socket": "out"}}'],
  ["missing-parent", ', "parent": "gone", "slot": "a"'],
  ["parent-cycle", ', "parent": "a"'],
  ["unknown-field", ', "colour": "red"'],
  ["out-of-reach", ', "width": 1e300'],
  ["comment", " /* why */"],
])("%s is mended with a warning", (code, more) => {
  const result = parse(withNodes(`"a": ${node(more)}`));
  expect(result.diagnostics).toMatchObject([{ severity: "warning", code, location: { line: 3 } }]);
  expect(parse(printDocument(result.document!)).diagnostics).toEqual([]);
});

/** Whatever opens can be checked, drawn, edited and saved. */
function expectOpenOrRefused(input: string) {
  const { document, diagnostics } = parse(input);
  expect(diagnostics.some(({ severity }) => severity === "error")).toBe(document === undefined);
  if (!document) return;
  expect(parse(printDocument(document)).diagnostics).toEqual([]);
  for (const group of [undefined, "my-group"]) {
    const target = { library, document, group };
    const scope = scopeOf(target);
    const ids = Object.keys(scope.nodes);
    checkDocument(scope.library, document);
    expect(layoutOf(scope).size).toBe(ids.length);
    if (ids.length === 0) continue;
    addNode(target, "add", { splice: ref("viewer.picture") });
    pasteNodes(target, copyNodes(target, ids));
    groupNodes(target, ids);
    ungroupNode(target, "my-group");
    deleteAndReconnect(target, ids.slice(2, 5));
  }
}

const RUNS = { seed: 1, numRuns: Number(process.env.QUIBBLE_FUZZ_RUNS ?? 200) };

test("damaged text opens or is refused", async () => {
  const damage = fc.tuple(
    fc.nat(text.length),
    fc.nat(40),
    fc.string({ unit: fc.constantFrom(...'{}[]",:\\-e19\n\0é') }),
  );
  await fc.assert(
    fc.property(damage, ([at, length, junk]) =>
      expectOpenOrRefused(text.slice(0, at) + junk + text.slice(at + length)),
    ),
    RUNS,
  );
});

test("a document with its names mixed up opens or is refused", async () => {
  const slots = [...text.matchAll(/(?<="(type|parent|node|socket|key)": )"[^"]*"/g)];
  const swaps = fc.array(fc.tuple(fc.nat(slots.length - 1), fc.nat()), { minLength: 1, maxLength: 6 });
  const family = (field: string | undefined) =>
    field === "parent" ? "node" : field === "key" ? "socket" : field;
  await fc.assert(
    fc.property(swaps, (pairs) => {
      let mixed = text;
      for (const [index, choice] of [...new Map(pairs)].sort(([a], [b]) => b - a)) {
        const slot = slots[index]!;
        const names = [
          ...slots.filter((other) => family(other[1]) === family(slot[1])).map(([name]) => name),
          '"gone"',
        ];
        mixed =
          mixed.slice(0, slot.index) +
          names[choice % names.length] +
          mixed.slice(slot.index + slot[0].length);
      }
      expectOpenOrRefused(mixed);
    }),
    RUNS,
  );
});
