import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { DiagnosticError } from "#shared/protocol/diagnostic-error";
import { startTestEngine, type TestEngine } from "../engine/testing/engine";
import { packageDirectory } from "../paths";
import { runScribble } from "../testing/run-scribble";
import { openScribble } from "./includes";

const CASES = join(packageDirectory, "shared/scribble/fixtures/conformance");

let engine: TestEngine;
beforeAll(async () => {
  engine = await startTestEngine();
});
afterAll(() => engine.dispose());

test.each(readdirSync(CASES))("conformance on a device: %s", async (name) => {
  const wanted = JSON.parse(readFileSync(join(CASES, name, "case.json"), "utf8"));
  const running = runScribble(engine, openScribble(join(CASES, name, "case.qbl")).source, {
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
});
