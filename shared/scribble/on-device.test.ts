import * as fc from "fast-check";
import { expect, test } from "vitest";
import { resolveInclude } from "../../electron/host/scribbles/includes";
import { runScribble } from "../../electron/host/testing/run-scribble";
import { suiteEngine } from "../../electron/host/testing/suite-engine";
import { flattenScribble } from "./rewrite/flatten";
import { portableScribble } from "./rewrite/portable";
import { compileText } from "./testing/compile-text";
import { PRELUDE, print, randomProgram, runModel } from "./testing/random-programs";
import { RULE_PROGRAMS } from "./testing/rule-programs";

const engine = suiteEngine();

test.each(RULE_PROGRAMS.map((each) => [each.rule, each] as const))("%s", async (_, { text, out }) => {
  const { buffers } = await runScribble(engine(), text, { global: [1], args: { out: out.map(() => 0) } });
  expect(buffers.out).toEqual(out);
});

test("a poem can be named like a built-in function, and still call it", async () => {
  const text = "__poem max(__global int *out){ out[0] = max(3, 4); }";
  expect((await runScribble(engine(), text, { args: { out: [0] } })).buffers.out).toEqual([4]);
});

test("the driver's own errors land on the scribble", async () => {
  const text =
    "__verse v(){\n  out[0] = no_such_function(1);\n}\n__poem run(__global int *out){\n  @VCALL v();\n}";
  const failure = await runScribble(engine(), text, { args: { out: [0] } }).catch((error) => error);
  expect(failure.diagnostics[0]).toMatchObject({
    message: expect.stringContaining("no_such_function"),
    location: { line: 2, column: 12 },
    notes: [{ location: { line: 5 } }],
  });
});

// For a longer search: FUZZ_RUNS=5000 FUZZ_SEED=2 npx vitest run on-device -t random
const programs = await fc.sample(randomProgram, {
  numRuns: Number(process.env.FUZZ_RUNS ?? 400),
  seed: Number(process.env.FUZZ_SEED ?? 1),
});
const samples = programs
  .map((program) => ({ program, ...runModel(program) }))
  .filter(({ isTooLong }) => !isTooLong);
const valid = samples.filter(({ result, isIllTyped }) => result && !isIllTyped);

/** Runs many programs as one kernel, since building is what takes the time. */
async function resultsOf(texts: string[], rewrite = (text: string) => text) {
  const verses = texts.join("").replace(/__poem (run\d+)/g, "__verse $1");
  const calls = texts.map((_, slot) => `@VCALL run${slot}(out);`).join("\n");
  const text = `${PRELUDE}${verses}__poem run(__global uint *out){ ${calls} }`;
  return (await runScribble(engine(), rewrite(text), { global: [1], args: { out: texts.map(() => 0) } }))
    .buffers.out;
}

test("a random program compiles exactly when the model finds every name", () => {
  for (const { program, result } of samples) {
    const text = PRELUDE + print(program, 0);
    expect(compileText(text).program !== undefined, text).toBe(result !== undefined);
  }
});

test("random programs give the model's results", async () => {
  expect(valid.length).toBeGreaterThan(samples.length / 20);
  const results = await resultsOf(valid.map(({ program }, slot) => print(program, slot)));
  expect(results).toEqual(valid.map(({ result }) => result));
});

test("renaming the private variables of random programs changes no result", async () => {
  const renamed = valid.map(({ program, privates }, slot) => {
    const declarations = [...new Set(privates.values())];
    return print(program, slot, (name) =>
      privates.has(name) ? `own${declarations.indexOf(privates.get(name)!)}` : name.text,
    );
  });
  expect(renamed.join("")).toContain("own1");
  expect(await resultsOf(renamed)).toEqual(valid.map(({ result }) => result));
});

const flattened = (text: string) =>
  flattenScribble(portableScribble({ path: "a.qbl", text }, resolveInclude));

test("random programs give the same results once they are rewritten for export", async () => {
  const texts = valid.map(({ program }, slot) => print(program, slot));
  expect(await resultsOf(texts, flattened)).toEqual(valid.map(({ result }) => result));
});

test("so do the programs that show each rule", async () => {
  for (const { rule, text, out } of RULE_PROGRAMS) {
    const { buffers } = await runScribble(engine(), flattened(text), {
      global: [1],
      args: { out: out.map(() => 0) },
    });
    expect(buffers.out, rule).toEqual(out);
  }
});
