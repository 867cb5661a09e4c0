import { freeze } from "immer";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { expect, test } from "vitest";
import { library as builtIn } from "../../../electron/host/pipeline/testing/graphs";
import { resolveInclude } from "../../../electron/host/scribbles/includes";
import type { Library } from "../../library/types";
import { PlanCompiler } from "../../plan/compile-plan";
import { planGraph } from "../../plan/plan-graph";
import { DiagnosticError } from "../../protocol/diagnostic-error";
import { checkDocument } from "../checks/check-document";
import { newDocument } from "../file/new-document";
import { parseDocument } from "../file/parse-document";
import { printDocument } from "../file/print-document";
import { createHistory, record, redo, undo } from "../history/history";
import type { GraphDocument } from "../schema";
import { shapeOf } from "../shape";
import { scopeOf } from "./edit";
import { library as small } from "./testing/library";
import { randomEdit } from "./testing/random-edit";

const EDITS = 80;
const SEEDS = Array.from({ length: Number(process.env.QUIBBLE_EDIT_SEEDS ?? 8) }, (_, index) => index + 1);

const compiler = new PlanCompiler(resolveInclude);

/** Looks at a random socket too, since only what some result needs is compiled. */
async function expectToCompileOrSayWhy(document: GraphDocument, random: () => number) {
  const scope = scopeOf({ library: builtIn, document });
  const outputs = Object.keys(scope.nodes).flatMap((node) =>
    shapeOf(scope, node).outputs.map(({ key }) => ({ node, socket: key })),
  );
  try {
    const planned = await planGraph(builtIn, document, {
      frame: 0,
      pictureFormat: "srgb8",
      bake: false,
      probe: outputs[Math.floor(random() * outputs.length)],
      openSource: async ({ kind }) =>
        kind === "photo"
          ? { format: "srgb8", shape: [8, 8], warnings: [] }
          : { format: "number", shape: [8], warnings: [] },
    });
    compiler.compile(planned);
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    // Text made from the built-in library always compiles; a reason must be about the graph.
    expect(error.message).not.toContain("did not compile");
  }
}

async function editAtRandom(library: Library, seed: number) {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  const random = () => uniformFloat64(generator);
  const start = newDocument();
  let history = createHistory(start);
  let group: string | undefined;
  for (let step = 1; step <= EDITS; step++) {
    const document = freeze(history.present, true);
    const scope = scopeOf({ library, document, group });
    if (random() < 0.1 || (group && !scope.group)) {
      const groups = Object.values(scope.nodes).filter(
        ({ type }) => scope.library.definitions.get(type)?.group,
      );
      group = random() < 0.6 ? groups[Math.floor(random() * groups.length)]?.type : undefined;
    }
    const { name, result } = randomEdit({ library, document, group }, random);
    const where = `step ${step}: ${name}`;
    if (!result.ok) expect(result.reason, where).toMatch(/\w.*\.$/);
    else {
      const next = result.document;
      const problems = checkDocument(scopeOf({ library, document: next }).library, next);
      expect(
        problems.filter(({ code }) => code !== "duplicate-name"),
        where,
      ).toEqual([]);
      expect(parseDocument(printDocument(next), "saved.qgraph"), where).toStrictEqual({
        document: next,
        diagnostics: [],
      });
      history = record(history, next, name);
    }
    if (library === builtIn && step % 10 === 0) await expectToCompileOrSayWhy(history.present, random);
  }
  const end = history.present;
  expect(history.past.length).toBeGreaterThan(EDITS / 8);
  while (history.past.length > 0) history = undo(history);
  expect(history.present).toBe(start);
  expect(start).toEqual(newDocument());
  while (history.future.length > 0) history = redo(history);
  expect(history.present).toBe(end);
}

test.each(SEEDS)(
  "random edits with the built-in library stay valid, compile, save and undo (seed %i)",
  (seed) => editAtRandom(builtIn, seed),
);

// Its few types meet each other far more often.
test.each(SEEDS)("random edits with a small library stay valid, save and undo (seed %i)", (seed) =>
  editAtRandom(small, seed),
);
