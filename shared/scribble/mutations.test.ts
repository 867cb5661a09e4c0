import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatDiagnostic } from "./format-diagnostic";
import { outline } from "./outline";
import { compileText } from "./testing/compile-text";
import { mutationsOf } from "./testing/mutations";
import { RULE_PROGRAMS } from "./testing/rule-programs";

const fixtures = join(import.meta.dirname, "fixtures");
const sources = [
  ...RULE_PROGRAMS.map(({ text }) => text).filter((text) => text.length < 2_000),
  ...readdirSync(fixtures, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".qbl"))
    .sort()
    .map((path) => readFileSync(join(fixtures, path), "utf8")),
];

// For a longer search: FUZZ_RUNS=500000 FUZZ_SEED=2 npx vitest run mutations
const numRuns = Number(process.env.FUZZ_RUNS ?? 3_000);
const seed = Number(process.env.FUZZ_SEED ?? 1);

test("a mutated source ends in output or in an error that points into it", { timeout: 0 }, async () => {
  const endsWell = (text: string) => {
    outline({ path: "main.qbl", text });
    const { program, diagnostics } = compileText(text);
    expect(program === undefined).toBe(diagnostics.some(({ severity }) => severity === "error"));
    for (const diagnostic of diagnostics) {
      expect(diagnostic.code).not.toBe("too-deep");
      if (diagnostic.code === "too-many-errors") continue;
      expect(diagnostic.location?.end).toBeLessThanOrEqual(text.length);
      expect(formatDiagnostic(diagnostic)).toMatch(/^main\.qbl:\d+:\d+: (error|warning): /);
    }
    if (!program) return;
    // The output is itself a scribble, with nothing left to expand and its brackets and conditionals whole.
    const again = compileText(program.code).diagnostics.filter(({ code }) =>
      /bracket|conditional|stray-directive|misplaced/.test(code),
    );
    expect(again).toEqual([]);
  };
  await fc.assert(fc.property(mutationsOf(sources), endsWell), { numRuns, seed });
});
