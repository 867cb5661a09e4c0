import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkDocument } from "#shared/graph/checks/check-document";
import { parseDocument } from "#shared/graph/file/parse-document";
import { printDocument } from "#shared/graph/file/print-document";
import { compile } from "#shared/scribble/compile";
import type { SourceFile } from "#shared/scribble/types";
import { packageDirectory } from "../paths";
import { exportCode } from "../pipeline/export-code";
import { library, render } from "../pipeline/testing/graphs";
import { openScribble, resolveInclude } from "../scribbles/includes";
import { runScribble } from "../testing/run-scribble";
import { suiteEngine } from "../testing/suite-engine";
import { sourceFromScribble } from "./imported";

const CASES = join(packageDirectory, "shared/scribble/fixtures/conformance");

const engine = suiteEngine();

const caseOf = (name: string) => JSON.parse(readFileSync(join(CASES, name, "case.json"), "utf8"));
const running = readdirSync(CASES).filter((name) => !name.startsWith(".") && caseOf(name).expect);

function signatures(source: SourceFile) {
  const { kernels } = compile(source, { resolveInclude }).program!;
  return kernels.map(({ name, parameters }) => ({ name, parameters }));
}

describe.each(running)("conformance case %s", (name) => {
  const path = join(CASES, name, "case.qbl");
  const { poem, global, local, args, expect: results } = caseOf(name);

  test("keeps its poems' names, parameters and results through import and export", async () => {
    const { document } = await sourceFromScribble(path, library);
    expect(parseDocument(printDocument(document), "")).toEqual({ document, diagnostics: [] });
    expect(checkDocument(library, document)).toEqual([]);
    const code = Object.values(document.nodes).filter(({ type }) => type === "@code");
    expect(code.filter(({ code }) => /^\s*@[VS]CALL/m.test(code!))).toEqual([]);

    const exported = {
      path: "exported.qbl",
      text: (await exportCode({ library, document, directory: "/" }, "exported")).qbl,
    };
    expect(signatures(exported)).toEqual(expect.arrayContaining(signatures(openScribble(path).source)));
    const { buffers } = await runScribble(engine(), exported, {
      poems: [poem],
      global: [global],
      local: local && [local],
      args,
    });
    expect(buffers).toMatchObject(results);
  });

  test("gives its results as a graph", async () => {
    const { document } = await sourceFromScribble(path, library);
    const filled = Object.entries(args).map(([key, value]) =>
      Array.isArray(value) ? [`arg.${key}.list`, value.join(", ")] : [`arg.${key}`, value],
    );
    const [id, node] = Object.entries(document.nodes).find(([, { kernel }]) => kernel?.name === poem)!;
    const values = { ...Object.fromEntries(filled), "items.x": global, "group.x": local ?? 0 };
    expect(
      (await render(engine(), { ...document, nodes: { ...document.nodes, [id]: { ...node, values } } }))
        .values,
    ).toMatchObject(results);
  });
});
