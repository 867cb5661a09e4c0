import type { SourceFile } from "#shared/scribble/types";
import type { TestEngine } from "../engine/testing/engine";
import { resolveInclude } from "../scribbles/includes";
import type { ScribbleCall } from "../scribbles/plan";
import { runPoems } from "../scribbles/run";

/**
 * Runs a scribble's text (or a file) as `quibble run` would:
 * `await runScribble(engine, text, { args: { out: [0, 0] } })` gives `{ buffers: { out }, … }`.
 */
export function runScribble(engine: TestEngine, source: string | SourceFile, call: ScribbleCall = {}) {
  const file = typeof source === "string" ? { path: "test.qbl", text: source } : source;
  return runPoems(engine, file, { ...call, device: engine.device, resolveInclude });
}
