import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import type { DiagnosticError } from "#shared/protocol/diagnostic-error";
import { packageDirectory } from "../paths";
import { runScribble } from "../testing/run-scribble";
import { suiteEngine } from "../testing/suite-engine";
import { openScribble } from "./includes";

const CASES = join(packageDirectory, "shared/scribble/fixtures/conformance");

const engine = suiteEngine();

test.each(readdirSync(CASES).filter((name) => !name.startsWith(".")))(
  "conformance on a device: %s",
  async (name) => {
    const wanted = JSON.parse(readFileSync(join(CASES, name, "case.json"), "utf8"));
    const running = runScribble(engine(), openScribble(join(CASES, name, "case.qbl")).source, {
      poems: wanted.poem && [wanted.poem],
      global: wanted.global && [wanted.global].flat(),
      local: wanted.local && [wanted.local].flat(),
      args: wanted.args,
    });
    if (wanted.expect) {
      expect((await running).buffers).toMatchObject(wanted.expect);
      return;
    }
    const [first] = ((await running.catch((error) => error)) as DiagnosticError).diagnostics;
    expect([basename(first!.location!.file), first!.location!.line]).toEqual([
      wanted.error.file,
      wanted.error.line,
    ]);
    expect(first!.message).toContain(wanted.error.mentions);
  },
);
