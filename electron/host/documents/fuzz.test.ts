import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseDocument } from "#shared/graph/file/parse-document";
import type { GraphDocument } from "#shared/graph/schema";
import { parseTypedNumber } from "#shared/graph/typed-number";
import { FUNCTION_ARITIES, MAX_FORMULA_LENGTH, parseFormula } from "#shared/library/formula";
import { mutationsOf } from "#shared/scribble/testing/mutations";
import { assetsDirectory, packageDirectory } from "../paths";
import { exportCode, exportScribble } from "../pipeline/export-code";
import { library, sketch } from "../pipeline/testing/graphs";
import { temporaryFolder } from "../testing/temporary-folder";
import { listExamples } from "./examples";
import { sourceFromScribble, sourceOrFaultyText } from "./imported";
import { expectUsable, mutatedDocuments, orRefused, runs } from "./testing/fuzzing";

const examples: GraphDocument[] = listExamples().map(({ path }) => JSON.parse(readFileSync(path, "utf8")));
const directory = join(assetsDirectory, "examples");

const fixtures = join(packageDirectory, "shared", "scribble", "fixtures");
const scribblePaths = readdirSync(fixtures, { recursive: true, encoding: "utf8" })
  .filter((name) => /\.(qbl|cl)$/.test(name) && !/error|messages|include/.test(name))
  .sort()
  .map((name) => join(fixtures, name));

/** Each library group that an example uses becomes the example's own, as when it is edited. */
function withOwnGroups(document: GraphDocument): GraphDocument {
  const used = Object.values(document.nodes).flatMap(({ type }) => {
    const { group } = library.definitions.get(type) ?? {};
    return group ? [[type, group] as const] : [];
  });
  return { ...document, groups: { ...Object.fromEntries(used), ...document.groups } };
}

describe("fuzzing", { timeout: process.env.QUIBBLE_FUZZ_RUNS ? 0 : undefined }, () => {
  test("a changed document is refused, or can be checked, drawn, planned and saved", async () => {
    const imported = await Promise.all(
      scribblePaths
        .filter((_, index) => index % 8 === 0)
        .map((path) => orRefused(() => sourceFromScribble(path, library))),
    );
    const seeds = [
      ...examples,
      ...examples.map(withOwnGroups),
      ...imported.flatMap((each) => each?.document ?? []),
    ];
    const types = [...library.definitions.keys()];
    let openedCount = 0;
    const options = runs(150);
    await fc.assert(
      fc.property(
        mutatedDocuments(seeds, [...types, ...types.filter((type) => type[0] === "@")]),
        async (text) => {
          const { document, diagnostics } = parseDocument(text, "changed.qgraph");
          if (!document) return void expect(diagnostics[0]?.location).toBeDefined();
          openedCount++;
          await expectUsable(document);
        },
      ),
      options,
    );
    expect(openedCount).toBeGreaterThan(options.numRuns / 3);
  });

  test("a formula is refused, or its graph compiles", async () => {
    const atom = fc.constantFrom(
      ..."x y t a pi π 0 1 2.5 1e38 1e-46 32 33 4294967296 .5 int float if_ M_PI".split(" "),
    );
    const { formula } = fc.letrec<{ formula: string }>((tie) => ({
      formula: fc.oneof(
        { maxDepth: 6 },
        atom,
        fc
          .tuple(
            tie("formula"),
            fc.constantFrom(..."+ - * / % ^ ** < == && || ^- ?1:".split(" ")),
            tie("formula"),
          )
          .map((parts) => parts.join("")),
        fc
          .tuple(
            fc.constantFrom(...FUNCTION_ARITIES),
            fc.array(tie("formula"), { minLength: 3, maxLength: 3 }),
          )
          .map(([[name, count], operands]) => `${name}(${operands.slice(0, count)})`),
      ),
    }));
    const junk = fc.string({ unit: fc.constantFrom(..."()[]{}?:.,;'\"\\-+^!eE19x$_ \n\0İ²−×") });
    const damaged = fc
      .tuple(formula, fc.nat(30), junk)
      .map(([text, at, more]) => text.slice(0, at) + more + text.slice(at));
    const deep = fc
      .tuple(
        fc.constantFrom(
          ..."(|) -| sin(|) x^| |^32 (|)^32 1?1:| |+x mod(|,x) [|] -x^| smoothstep(|,1,x)".split(" "),
        ),
        fc.nat(),
      )
      .map(([pattern, size]) => {
        const [before = "", after = ""] = pattern.split("|");
        const count = Math.floor((MAX_FORMULA_LENGTH - 1) / (pattern.length - 1) / (1 + (size % 4)));
        return `${before.repeat(count)}x${after.repeat(count)}`;
      });
    await fc.assert(
      fc.property(
        fc.oneof({ arbitrary: formula, weight: 4 }, { arbitrary: damaged, weight: 4 }, deep),
        async (text) => {
          parseTypedNumber(text);
          const parsed = parseFormula(text);
          const document = sketch({
            poem: ["@poem"],
            formula: ["@formula", "poem", { formula: text }],
            viewer: ["@viewer", undefined, { picture: "<formula.result" }],
          });
          await expectUsable(document);
          const exporting = exportCode({ library, document, directory }, "formula");
          if ("error" in parsed) await expect(exporting).rejects.toThrow(parsed.error);
          // Signs in their thousands are the one way to pass the compiler's limit on brackets.
          else await exporting.catch(({ message }: Error) => expect(message).toContain("brackets nest"));
        },
      ),
      runs(100),
    );
  });

  test("a changed scribble is refused, or imports as a graph that can be used", async () => {
    const path = join(temporaryFolder(), "main.qbl");
    const exports = await Promise.all(
      examples
        .slice(0, 3)
        .map(async (document) => (await exportCode({ library, document, directory }, "main")).qbl),
    );
    const texts = [...scribblePaths.map((each) => readFileSync(each, "utf8")), ...exports];
    await fc.assert(
      fc.property(mutationsOf(texts), async (text) => {
        writeFileSync(path, text);
        const source = await orRefused(() => sourceOrFaultyText(path, library));
        if (!source || source.faulty) return;
        await expectUsable(source.document);
        await orRefused(() => exportScribble({ library, document: source.document, directory }, "again"));
      }),
      runs(100),
    );
  });
});
