// Times the editor's and the planner's logic in process, at 1,000 nodes and at 10,000: as many poems, and as
// one long one. The peer is one structuredClone of the document, which is what an editor that copies its
// state for undo pays before it does anything.
import { checkDocument } from "#shared/graph/checks/check-document";
import { addNode } from "#shared/graph/edits/add";
import { connectionCheck } from "#shared/graph/edits/can-connect";
import { copyNodes, duplicateNodes, pasteNodes } from "#shared/graph/edits/clipboard";
import { connect } from "#shared/graph/edits/connect";
import { type EditResult, scopeOf, type Target } from "#shared/graph/edits/edit";
import { groupNodes, ungroupNode } from "#shared/graph/edits/grouping";
import { moveNodes } from "#shared/graph/edits/move";
import { splitHere } from "#shared/graph/edits/poems";
import { setBypassed } from "#shared/graph/edits/properties";
import { deleteAndReconnect, deleteNodes } from "#shared/graph/edits/remove";
import { setValue } from "#shared/graph/edits/values";
import { parseDocument } from "#shared/graph/file/parse-document";
import { printDocument } from "#shared/graph/file/print-document";
import type { GraphDocument } from "#shared/graph/schema";
import { readLibrary } from "#shared/library/library";
import { planGraph } from "#shared/plan/plan-graph";
import { sourceOpener } from "../electron/host/pipeline/sources";
import { readLibraryFiles } from "../electron/host/scribbles/library-files";
import { generatedGraph } from "./support/generated";
import { median } from "./support/report";
import {
  type Cost,
  check,
  isWanted,
  printScaling,
  printScalingTitle,
  printSteepestGrowth,
} from "./support/scaling";

const library = readLibrary(readLibraryFiles());
const from = { node: "p0-2", socket: "result" };
const to = { node: "p0-9", socket: "point" };
const idsOf = ({ nodes }: GraphDocument): string[] => Object.keys(nodes);
/** Half of all verses, from the middle of each poem. */
const verses = ({ nodes }: GraphDocument): string[] =>
  Object.keys(nodes).filter(
    (id, index) => index % 2 && nodes[id]?.wires?.point && nodes[id].type !== "quadrants",
  );

function changed(result: EditResult): Extract<EditResult, { ok: true }> {
  check(result.ok, result.ok ? "" : result.reason);
  return result;
}

function gaining(count: number, { document }: Target, result: EditResult): void {
  const gained = idsOf(changed(result).document).length - idsOf(document).length;
  check(gained === count, `${gained} nodes were added, not ${count}`);
}

const grouped = (target: Target): ReturnType<typeof changed> =>
  changed(groupNodes(target, idsOf(target.document).slice(0, -1)));

/** Each prepares its work, which alone is timed. */
const WORK: Record<string, (target: Target) => () => unknown> = {
  "Copy the document (peer)": (target) => () => structuredClone(target.document),
  Open: ({ document }) => {
    const text = printDocument(document);
    return () => check(parseDocument(text, "bench.qgraph").document, "it did not open");
  },
  Save: (target) => () => printDocument(target.document),
  Check: (target) => () => {
    const problems = checkDocument(library, { ...target.document, nodes: { ...target.document.nodes } });
    check(problems.length === 0, problems[0]?.message ?? "");
  },
  "Set a value": (target) => () => changed(setValue(target, { node: "p0-0", socket: "angle" }, 1)),
  "Move a node": (target) => () => changed(moveNodes(target, ["p0-2"], { x: 1, y: 1 })),
  "Try a wire on every node": (target) => () => {
    const fits = connectionCheck(scopeOf(target), { ...from, side: "output" });
    return idsOf(target.document).map((node) => fits({ node, socket: "point" }));
  },
  Connect: (target) => () => changed(connect(target, from, to)),
  "Add a node into a wire": (target) => () => gaining(1, target, addNode(target, "turn", { splice: to })),
  "Split a poem": (target) => () => gaining(1, target, splitHere(target, to.node)),
  "Bypass half": (target) => () => changed(setBypassed(target, verses(target.document), true)),
  "Delete and reconnect half": (target) => {
    const ids = verses(target.document);
    return () => gaining(-ids.length, target, deleteAndReconnect(target, ids));
  },
  "Delete all": (target) => {
    const ids = idsOf(target.document);
    return () => gaining(-ids.length, target, deleteNodes(target, ids));
  },
  "Copy all": (target) => () => copyNodes(target, idsOf(target.document)),
  "Paste all": (target) => {
    const ids = idsOf(target.document).slice(0, -1);
    const text = copyNodes(target, ids);
    return () => gaining(ids.length, target, pasteNodes(target, text, { at: { x: 0, y: -50 }, place: {} }));
  },
  "Duplicate all": (target) => {
    const ids = idsOf(target.document).slice(0, -1);
    return () => gaining(ids.length, target, duplicateNodes(target, ids));
  },
  "Group all": (target) => () => grouped(target),
  "Ungroup all": (target) => {
    const { document, created } = grouped(target);
    return () => gaining(0, target, ungroupNode({ library, document }, created[0] as string));
  },
  Plan: (target) => () =>
    planGraph(library, target.document, {
      frame: 0,
      pictureFormat: "srgb8",
      bake: false,
      openSource: sourceOpener("."),
    }),
};

async function costOf(work: () => unknown, rounds: number): Promise<Cost> {
  const costs: Cost[] = [];
  for (let round = 0; round < rounds; round++) {
    const [start, usage] = [performance.now(), process.cpuUsage()];
    await work();
    const { user, system } = process.cpuUsage(usage);
    costs.push({ ms: performance.now() - start, cpuMs: (user + system) / 1000 });
  }
  return { ms: median(costs.map(({ ms }) => ms)), cpuMs: median(costs.map(({ cpuMs }) => cpuMs)) };
}

const SHAPES: Record<string, (nodeCount: number) => GraphDocument> = {
  "In poems of 24 verses": (nodeCount) => generatedGraph(nodeCount),
  "In one poem": (nodeCount) => generatedGraph(nodeCount, { versesPerPoem: nodeCount }),
};

for (const [shape, generate] of Object.entries(SHAPES)) {
  printScalingTitle(`${shape}: 1,000 nodes and 10,000`);
  // Two copies and a viewer must stay within the limit of 20,000.
  const [usual, large] = [995, 9950].map((count) => ({ library, document: generate(count) })) as [
    Target,
    Target,
  ];
  for (const [name, prepare] of Object.entries(WORK).filter(([name]) => isWanted(name))) {
    const largeCost = await costOf(prepare(large), 3);
    printScaling(name, await costOf(prepare(usual), 7), largeCost);
  }
}
printSteepestGrowth();
