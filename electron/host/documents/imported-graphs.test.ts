import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { childrenOf, labelOf } from "#shared/graph/checks/structure";
import { addNode } from "#shared/graph/edits/add";
import { duplicateNodes } from "#shared/graph/edits/clipboard";
import { connect } from "#shared/graph/edits/connect";
import { promoteToControl } from "#shared/graph/edits/controls";
import { type EditResult, scopeOf, type Target } from "#shared/graph/edits/edit";
import { reorderEffect } from "#shared/graph/edits/effects";
import { groupNodes } from "#shared/graph/edits/grouping";
import { reparentNodes } from "#shared/graph/edits/move";
import { setCode } from "#shared/graph/edits/properties";
import { Editor, ref } from "#shared/graph/edits/testing/editor";
import { setValue } from "#shared/graph/edits/values";
import { checkImportedCode } from "#shared/graph/imported/check-code";
import { ownCode } from "#shared/graph/own-code";
import type { GraphDocument } from "#shared/graph/schema";
import { exportCode } from "../pipeline/export-code";
import { library, numbersOf, render, sketchNodes } from "../pipeline/testing/graphs";
import { resolveInclude } from "../scribbles/includes";
import { runScribble } from "../testing/run-scribble";
import { suiteEngine } from "../testing/suite-engine";
import { temporaryFolder } from "../testing/temporary-folder";
import { listExamples } from "./examples";
import { sourceFromScribble, sourceOrFaultyText } from "./imported";
import { sourceFromExample } from "./sources";

const engine = suiteEngine();

function written(text: string, others: Record<string, string> = {}) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries({ "main.qbl": text, ...others })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return join(folder, "main.qbl");
}

const imported = async (text: string, others?: Record<string, string>) => ({
  ...(await sourceFromScribble(written(text, others), library)).document,
  width: 8,
  height: 4,
});

const exported = async (document: GraphDocument) =>
  (await exportCode({ library, document, directory: "/" }, "main")).qbl;

function edited<Rest extends unknown[]>(
  document: GraphDocument,
  edit: (target: Target, ...rest: Rest) => EditResult,
  ...rest: Rest
) {
  const result = edit({ library, document }, ...rest);
  if (!result.ok) throw new Error(result.reason);
  return result.document;
}

/** What a frame holds: a call or a frame by its label, and plain C by its text. */
function tree(document: GraphDocument, id: string): unknown[] {
  const scope = scopeOf({ library, document });
  return childrenOf(scope, id).map((child) => {
    const { type, code } = document.nodes[child]!;
    if (type === "@code") return code;
    return type === "@verse-call" ? `${code}()` : { [labelOf(scope, child)]: tree(document, child) };
  });
}

const DIGIT = "__verse digit(int d | float scale = 10;){ out[_idx] = out[_idx] * scale + d; }\n";

describe("taking a poem apart", () => {
  test("makes frames of loops and branches around calls, and leaves other C whole", async () => {
    const document = await imported(`${DIGIT}
#define TWICE for (int k = 0; k < 2; k++)
__poem run(__global float *out){
    int n = 0;
    for (int i = 0; i < 2; i++) n++;
    for (int i = 0; i < n; i++)
        if (i) @VCALL digit(1); else if (n > 5) n = (int){0}; else @VCALL digit(2)
    // Once more.
    do { @VCALL digit(3); } while (0);
    switch (n){ case 1: break; case 2: @VCALL digit(4); }
    TWICE { @VCALL digit(5); }
}`);
    expect(tree(document, "run")).toEqual([
      "int n = 0;\nfor (int i = 0; i < 2; i++) n++;",
      {
        "for (int i = 0; i < n; i++)": [
          { "if (i)": ["digit()"] },
          "else if (n > 5) n = (int){0};",
          { else: ["digit()"] },
        ],
      },
      "// Once more.",
      { do: ["digit()"] },
      "while (0);",
      { "switch (n)": ["case 1: break; case 2:", "digit()"] },
      { TWICE: ["digit()"] },
    ]);
    expect((await render(engine(), document)).values.out![0]).toBe(213455);
    expect(new Editor(document).overlapping).toEqual([]);
  });

  test.each([
    [
      "a conditional between a branch and its call",
      "if (_idx > 9)\n#if 0\n@VCALL digit(1);\n#else\n@VCALL digit(2);\n#endif\n@VCALL digit(3);",
    ],
    [
      "braces that differ by branch",
      "#if 0\nif (1){\n#else\nfor (int i = 0; i < 2; i++){\n#endif\n@VCALL digit(i + 1);\n}",
    ],
    ["a macro that ends a statement", "#define STEP out[0] = 7;\nif (_idx) STEP @VCALL digit(1);"],
    [
      "macros that hold calls or several arguments",
      "#define ONE @VCALL digit(1);\n#define REST 2 | scale = 100\nONE @VCALL digit(REST); @VCALL digit(__LINE__ * 0 + 010);",
    ],
    ["a dangling else", "if (1) if (_idx) @VCALL digit(1); else @VCALL digit(2); @VCALL digit(3);"],
    [
      "an else behind a conditional",
      "for (int i = 0; i < 2; i++) if (i) @VCALL digit(1);\n#if 1\nelse @VCALL digit(2);\n#endif\n",
    ],
    ["a jump to a label", "goto last; @VCALL digit(1); last: @VCALL digit(2);"],
    ["comments in awkward places", "if (1) // yes {\n{ @VCALL digit(1 /* a */ + // b\n 1); } // }"],
    ["nesting past the graph's limit", `${"if (1){ ".repeat(40)}@VCALL digit(1);${"}".repeat(40)}`],
  ])("keeps the meaning of %s", async (_, body) => {
    const text = `${DIGIT}__poem run(__global float *out){\n${body}\n}`;
    const { out } = (await runScribble(engine(), text, { args: { out: [0] } })).buffers;
    const document = edited(await imported(text), setValue, ref("run.items.x"), 1);
    expect((await render(engine(), document)).values.out).toEqual(out);
  });

  test("keeps each poem where the macros around it had it", async () => {
    const poem = (name: string) => `__poem ${name}(__global int *${name}_out){ ${name}_out[_idx] = N; }`;
    const document = await imported(`#define N 1\n${poem("one")}\n#undef N\n#define N 2\n${poem("two")}`);
    const { one_out, two_out } = (await render(engine(), document)).values;
    expect([one_out![0], two_out![0]]).toEqual([1, 2]);
  });

  test("leaves a poem that macros make in the definitions, and runs it", async () => {
    const document = await imported(
      "#define FILL(name, n) __poem name(__global int *out){ out[_idx] = n; }\nFILL(nine, 9)",
    );
    expect(document.nodes.nine!.type).toBe("@kernel");
    expect((await render(engine(), document)).values.out).toEqual(Array(64).fill(9));
  });

  test("takes in includes and headers, so that the document needs no file", async () => {
    const document = await imported(
      '@include "lib/a.qbl"\n#include "b.h"\n@include "QB/points.qbl"\n__poem run(__global int *out){ @VCALL a(); }',
      {
        "lib/a.qbl": '#include "../b.h"\n__verse a(){ out[_idx] = b(); }',
        "b.h": "#pragma once\nint b(void){ return 5; }",
      },
    );
    expect(
      Object.values(ownCode(document, library))
        .join()
        .match(/[@#]include.*/g),
    ).toEqual(['@include "QB/points.qbl"']);
    expect((await render(engine(), document)).values.out![0]).toBe(5);
  });
});

describe("an imported graph", () => {
  const RUN = `${DIGIT}__poem run(__global float *out){ @VCALL digit(1); @VCALL digit(2 | scale = 100;); }`;
  const first = async (document: GraphDocument) => (await render(engine(), document)).values.out![0];

  test("has live sliders, which export as literals and can become controls", async () => {
    const document = await imported(RUN);
    expect(await first(document)).toBe(102);
    const changed = edited(document, setValue, ref("digit-2.key.scale"), 2.5);
    const { values, report } = await render(engine(), changed);
    expect([values.out![0], report.totalBuildCount]).toEqual([4.5, 0]);
    expect(await exported(changed)).toMatch(/@VCALL digit\(2 \| scale = 2.5f;\)/);
    expect(await first(edited(changed, promoteToControl, ref("digit-2.key.scale")))).toBe(4.5);
  });

  test("follows its order, its code and its copies", async () => {
    const document = await imported(RUN);
    expect(await first(edited(document, reorderEffect, "digit-2", 0))).toBe(21);
    expect(await first(edited(document, duplicateNodes, ["digit"]))).toBe(1021);
    const code = document.nodes.definitions!.code!.replace("+ d", "- d");
    expect(await first(edited(document, setCode, "definitions", code))).toBe(-102);
    expect(await exported(edited(document, duplicateNodes, ["run"]))).toContain("__poem run_2(");
  });

  test("keeps statements in imported poems, and library nodes out of them", async () => {
    const document = await imported(RUN);
    const target = { library, document };
    expect(reparentNodes(target, ["digit"], {}, { x: 0, y: 0 })).toEqual({
      ok: false,
      reason: "digit belongs in an imported poem.",
    });
    expect(groupNodes(target, ["digit"]).ok).toBe(false);
    const { nodes } = edited(document, addNode, "noise", { place: { parent: "run" } });
    expect(nodes[nodes.noise!.parent!]!.type).toBe("@poem");
  });

  test("puts a mistake in a code node at its place", async () => {
    const { nodes } = await imported(
      `${DIGIT}__poem run(__global float *out){ if (1){ int a; @VCALL digit(a); } }`,
    );
    const text = "int a = 1;\n  a += missing;";
    const location = checkImportedCode(nodes, "code", { path: "Code", text }, resolveInclude)[0]!.location!;
    expect(text.slice(location.start, location.end)).toBe("missing");
  });

  test("shares no names with the library, in a run or in an export", async () => {
    const document = await imported(`
#define value 7
#define fmin(a, b) no such thing
#define for no such thing
typedef int qb_color;
int qb_clamp(int a){ return a; }
__verse invert(){ pixels[_idx] = (uchar4)(qb_clamp(value), 0, 0, 255); }
__stanza each_lane(){}
__poem clear_buffer(__global uchar4 *pixels){ @SCALL each_lane(){ @VCALL invert(); } }`);
    const { inputs, outputs } = library.definitions.get("invert")!;
    const mixed = {
      ...document,
      nodes: {
        ...document.nodes,
        ...sketchNodes({
          poem: ["@poem"],
          library: ["invert", "poem", { [inputs[0]!.key]: "<clear-buffer.arg.pixels" }],
          viewer: ["@viewer", "", { picture: `<library.${outputs[0]!.key}` }],
        }),
      },
    };
    expect(numbersOf((await render(engine(), mixed)).picture!).slice(1, 4)).toEqual([255, 255, 255]);
    const call = { poems: ["clear_buffer"], args: { pixels: [0, 0, 0, 0] } };
    expect((await runScribble(engine(), await exported(mixed), call)).buffers.pixels).toEqual([7, 0, 0, 255]);
  });

  test("counts all its text as own code, wherever it lies, but no slider", async () => {
    const document = await imported(
      `${DIGIT}__poem run(__global float *out){ int a = 1; if (a) @VCALL digit(a); }`,
    );
    const code = ownCode(document, library);
    expect(ownCode(edited(document, setValue, ref("digit.key.scale"), 3), library)).toEqual(code);
    for (const changed of [
      edited(document, setValue, ref("digit.arg.1"), "other"),
      ...["definitions", "code", "if"].map((id) => edited(document, setCode, id, "other")),
      ...["run", "digit"].map((id) => ({
        ...document,
        nodes: { ...document.nodes, [id]: { ...document.nodes[id]!, code: "other" } },
      })),
    ])
      expect(Object.values(ownCode(changed, library)).join()).toContain("other");
    const grouped = {
      ...document,
      nodes: {},
      groups: { g: { label: "G", inputs: [], outputs: [], nodes: document.nodes } },
    };
    expect(ownCode(grouped, library)).toEqual(code);
    const withText = {
      ...document,
      nodes: {
        ...document.nodes,
        ...sketchNodes({
          text: [
            "@control",
            "",
            { value: "other" },
            { sockets: [{ key: "value", label: "", type: "text" }] },
          ],
        }),
      },
    };
    expect(connect({ library, document: withText }, ref("text.value"), ref("digit.arg.1")).ok).toBe(false);
  });
});

describe("parameters", () => {
  test("pixels get a camera, and are shared with the poem that clears them", async () => {
    const text = `@include "QB/output.qbl"
__poem half_red(quibble_pixels_prgba8888 sheet, quibble_simple_camera view, quibble_point_2D centre){
    quibble_point_2D point = qb_find_point_location(_idx, view);
    if (point.x > centre.x) histogram_output_prgba8888(point, qb_pcolor_rgba8888(1, 0.5f, 0, 1, 1), view, sheet);
}`;
    const document = edited(await imported(text), setValue, ref("half-red.arg.centre"), [1, 0]);
    const row = [...Array(6).fill([0, 0, 0, 255]), ...Array(2).fill([255, 127, 0, 255])].flat();
    expect(numbersOf((await render(engine(), document)).picture!)).toEqual(Array(4).fill(row).flat());
  });

  test("plain OpenCL C gives a poem for each kernel, and takes images, structs and local memory", async () => {
    const document = await imported(`
typedef struct { uchar level; float gain; } Setting;
__kernel void paint(__write_only image2d_t image, int width, Setting setting){
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(image, at, (float4)(at.x == width - 1, at.y == 1, setting.level * setting.gain, 1));
}
__kernel void copy(__read_only image2d_t from, sampler_t sampler, __global uchar4 *to){
    const int x = get_global_id(0), y = get_global_id(1);
    to[y * get_image_width(from) + x] = convert_uchar4_rte(255 * read_imagef(from, sampler, (int2)(x, y)));
}
kernel void sums(global const short *given, global ulong *sums, local float2 *room, char step){
    room[get_local_id(0)].x = given[get_global_id(0)];
    sums[get_global_id(0)] = room[get_local_id(0)].x + step;
}`);
    expect(
      Object.values(document.nodes).flatMap(({ type, kernel }) =>
        type === "@code-poem" ? kernel!.name : [],
      ),
    ).toEqual(["paint", "copy", "sums"]);
    let filled = edited(document, setValue, ref("paint.arg.setting"), "2, 0.1");
    filled = edited(filled, connect, ref("paint.arg.image"), ref("copy.arg.from"));
    filled = edited(filled, setValue, ref("sums.arg.given.list"), "[5; -1, 300]");
    const { picture, values } = await render(engine(), filled);
    expect(numbersOf(picture!).slice(4 * 14, 4 * 17)).toEqual([
      0, 255, 51, 255, 255, 255, 51, 255, 0, 0, 51, 255,
    ]);
    expect(values.sums).toEqual([6, 0, 301]);
    await expect(
      render(engine(), edited(filled, setValue, ref("sums.arg.given.list"), "1.5")),
    ).rejects.toThrow(`sums's "given" takes a whole number from -32768 to 32767, not 1.5.`);
  });

  test("a wired list sets the number of work items, and is left as it was", async () => {
    const document = await imported(
      "__poem twice(__global float *data){ data[_idx] = 2 * data[_idx] + get_global_size(0); }",
    );
    const nodes = { ...document.nodes, ...sketchNodes({ list: ["@poem", "", { domain: 2, count: 3 }] }) };
    const wired = edited({ ...document, nodes }, connect, ref("list.index"), ref("twice.arg.data"));
    for (const fresh of [false, true])
      expect((await render(engine(), wired, { fresh })).values.data).toEqual([3, 5, 7]);
  });

  test("a poem with a parameter that cannot be filled says so, and still exports", async () => {
    const document = await imported("__poem deep(__read_only image3d_t cube){ int a = 1; }");
    expect((await render(engine(), document)).warnings).toMatchObject([
      { code: "unsupported-type", node: "deep" },
    ]);
    expect(await exported(document)).toContain("__poem deep(__read_only image3d_t cube){");
  });
});

describe("our own exports", () => {
  const example = async (name: string) =>
    (await sourceFromExample(listExamples().find((each) => each.name === name)!, library)).document;
  const reopened = (text: string) => sourceFromScribble(written(text), library);
  const RINGS: GraphDocument = {
    format: 1,
    width: 8,
    height: 4,
    title: "*/ @VCALL __poem ??/",
    nodes: sketchNodes({
      poem: ["@poem"],
      a: ["add", "poem", { a: "<poem.index", b: 0.25 }],
      b: ["add", "poem", { a: "<a.result", b: 0.25 }],
      mix: ["mix_colors", "poem", { from: [1, 0.5, 0, 1], amount: "<b.result" }],
      viewer: ["@viewer", "", { picture: "<mix.color" }],
    }),
  };

  test.each(["swirled-square", "game-of-life"])("come back as the graph %s", async (name) => {
    const document = await example(name);
    const text = `// Mine now.\n${await exported(document)}`.replaceAll("\n", "\r\n");
    expect((await reopened(text)).document).toEqual(document);
  });

  test("come back with their photos", async () => {
    const document = await example("photo-adjust");
    const { qbl, ...files } = await exportCode({ library, document, directory: "/" }, "main");
    const path = written(qbl);
    for (const [ending, content] of Object.entries(files))
      writeFileSync(path.replace(/qbl$/, ending), content);
    const { nodes } = (await sourceFromScribble(path, library)).document;
    const [before, after] = [document.nodes, nodes].map(
      (all) =>
        Object.values(all)
          .flatMap(({ values = {} }) => Object.values(values))
          .find((value) => /\.jpg$/.test(String(value))) as string,
    );
    expect(dirname(after!)).toBe(dirname(path));
    expect(readFileSync(after!).equals(readFileSync(before!))).toBe(true);
  });

  test("hide the language's words from the original compiler", async () => {
    const text = await exported(RINGS);
    expect(text.slice(text.indexOf("// quibble-graph"))).not.toMatch(/@VCALL|__poem|\?\?|\*\//);
    expect((await reopened(text)).document).toEqual(RINGS);
  });

  test("take an edited literal as the value", async () => {
    const text = await exported(RINGS);
    const at = text.lastIndexOf("0.25f");
    const changed = `${text.slice(0, at)}-3${text.slice(at + 5)}`.replace(
      /\{1\.0f, 0\.214\d*f, 0\.0f/,
      "{1.0f, 1.0f, 0.0f",
    );
    const { document, warnings } = await reopened(changed);
    expect(warnings).toEqual([]);
    expect([document.nodes.a!.values, document.nodes.b!.values]).toEqual([{ b: 0.25 }, { b: -3 }]);
    expect(document.nodes.mix!.values!.from).toEqual([1, expect.closeTo(1), 0, 1]);
  });

  test("are imported as any scribble after a deeper edit, and export again", async () => {
    const { document, warnings } = await reopened(
      (await exported(RINGS)).replace(/(__poem my_poem[^{]*\{)/, "$1 if (_idx < 0) return;"),
    );
    expect(warnings).toMatchObject([{ code: "edited-export" }]);
    expect(Object.values(document.nodes).filter(({ type }) => type === "@verse-call").length).toBeGreaterThan(
      3,
    );
    expect(await exported(document)).toContain("if (_idx < 0) return;");
  });
});

test("a file that does not compile is refused at its line, or handed over as text", async () => {
  const path = written('@include "a.qbl"\n__poem run(){\n  @VCALL missing();\n}', { "a.qbl": "" });
  await expect(sourceFromScribble(path, library)).rejects.toMatchObject({
    diagnostics: [{ location: { file: path, line: 3 } }],
  });
  const { faulty, document } = await sourceOrFaultyText(path, library);
  expect(faulty).toMatchObject({ path, text: readFileSync(path, "utf8"), includes: [{ written: "a.qbl" }] });
  expect(document.nodes).toEqual({});
});
