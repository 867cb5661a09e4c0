import type { SourceFile } from "#shared/scribble/types";
import { chooseDevice } from "../engine/devices";
import type { Engine } from "../engine/types";
import { resolveInclude } from "../scribbles/includes";
import type { ScribbleCall } from "../scribbles/plan";
import { runPoems } from "../scribbles/run";

/**
 * Runs a scribble's text (or a file) on the engine's default device, as `quibble run` would:
 * `await runScribble(engine, text, { args: { out: [0, 0] } })` gives `{ buffers: { out }, … }`.
 */
export async function runScribble(engine: Engine, source: string | SourceFile, call: ScribbleCall = {}) {
  const device = chooseDevice(await engine.listDevices());
  const file = typeof source === "string" ? { path: "test.qbl", text: source } : source;
  return runPoems(engine, file, { ...call, device, resolveInclude });
}
