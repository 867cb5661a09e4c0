import { afterAll, beforeAll } from "vitest";
import { startTestEngine, type TestEngine } from "../engine/testing/engine";

/** One engine for the tests of a file. Call the result inside a test. */
export function suiteEngine(options?: Parameters<typeof startTestEngine>[0]) {
  let engine: TestEngine;
  beforeAll(async () => {
    engine = await startTestEngine(options);
  });
  afterAll(() => engine.dispose());
  return () => engine;
}
