import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { library } from "../electron/host/pipeline/testing/graphs";
import { nodeReference } from "./node-reference";

test("docs/nodes.md is current (if not: npx tsx scripts/generate-node-reference.ts)", () => {
  expect(readFileSync(new URL("../docs/nodes.md", import.meta.url), "utf8")).toBe(nodeReference(library));
});
