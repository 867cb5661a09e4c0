import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { assetsDirectory } from "../../../electron/host/paths";
import { library, numbersOf, render } from "../../../electron/host/pipeline/testing/graphs";
import { suiteEngine } from "../../../electron/host/testing/suite-engine";
import { definitionOf, poemOf } from "../checks/structure";
import { parseDocument } from "../file/parse-document";
import type { GraphDocument } from "../schema";
import { copyNodes, pasteNodes } from "./clipboard";
import { demoteControl, listControls } from "./controls";
import { type EditResult, scopeOf, type Target } from "./edit";
import { groupNodes, ungroupNode } from "./grouping";
import { splitHere } from "./poems";

const engine = suiteEngine();

const pixelsOf = async (document: GraphDocument) =>
  numbersOf((await render(engine(), document, { size: { width: 48, height: 27 } })).picture!);

const idsOf = ({ document }: Target) => Object.keys(document.nodes);

/** Applies an edit to each node that takes it. */
function everywhere(target: Target, ids: string[], edit: (target: Target, id: string) => EditResult) {
  return ids.reduce((current, id) => {
    const result = edit(current, id);
    return result.ok ? { library, document: result.document } : current;
  }, target);
}

const versesOf = (target: Target) => idsOf(target).filter((id) => (poemOf(scopeOf(target), id) ?? id) !== id);
const ungroupAll = (target: Target) =>
  everywhere(
    target,
    idsOf(target).filter((id) => definitionOf(scopeOf(target), id)?.group),
    ungroupNode,
  );
const groupEach = (target: Target) =>
  everywhere(target, versesOf(target), (current, id) => groupNodes(current, [id]));
const once = (edit: (target: Target) => EditResult) => (target: Target) => everywhere(target, [""], edit);

const REARRANGEMENTS: Record<string, (target: Target) => Target> = {
  "grouping everything": once((target) => groupNodes(target, idsOf(target))),
  "grouping each verse": groupEach,
  "grouping each verse and ungrouping all": (target) => ungroupAll(ungroupAll(groupEach(target))),
  "demoting the controls": (target) =>
    everywhere(
      target,
      listControls(target.document).map(({ id }) => id),
      demoteControl,
    ),
  "splitting at the last verse": (target) => everywhere(target, versesOf(target).slice(-1), splitHere),
  "pasting into an empty document": once((target) =>
    pasteNodes({ library, document: { ...target.document, nodes: {} } }, copyNodes(target, idsOf(target))),
  ),
};

test.each(["neon-heart", "game-of-life"])("rearranging %s leaves its picture as it was", async (name) => {
  const document = parseDocument(readFileSync(`${assetsDirectory}/examples/${name}.qgraph`, "utf8"), name)
    .document!;
  const expected = await pixelsOf(document);
  expect(new Set(expected).size).toBeGreaterThan(2);
  for (const [what, rearrange] of Object.entries(REARRANGEMENTS)) {
    const pixels = await pixelsOf(rearrange({ library, document }).document);
    expect.soft(pixels.filter((value, index) => Math.abs(value - expected[index]!) > 1).length, what).toBe(0);
  }
});
