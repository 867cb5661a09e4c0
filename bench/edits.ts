// Times the editor's logic on a graph of 1,000 nodes. The peer is one structuredClone of the document,
// which is what an editor that copies its state for undo pays before it does anything.
import { checkDocument } from "#shared/graph/checks/check-document";
import { addNode } from "#shared/graph/edits/add";
import { connectionCheck } from "#shared/graph/edits/can-connect";
import { connect } from "#shared/graph/edits/connect";
import { scopeOf } from "#shared/graph/edits/edit";
import { moveNodes } from "#shared/graph/edits/move";
import { setValue } from "#shared/graph/edits/values";
import { newDocument } from "#shared/graph/file/new-document";
import { parseDocument } from "#shared/graph/file/parse-document";
import { printDocument } from "#shared/graph/file/print-document";
import type { Nodes, SocketRef } from "#shared/graph/schema";
import { readLibrary } from "#shared/library/library";
import { readLibraryFiles } from "../electron/host/scribbles/library-files";
import { race } from "./support/report";

const nodes: Nodes = {};
for (let index = 0; index < 980; index++) {
  const parent = `p${Math.floor(index / 49)}`;
  nodes[parent] ??= { type: "@poem", x: 0, y: index * 10 };
  const wires: Record<string, SocketRef> =
    index > 0 ? { point: { node: `n${index - 1}`, socket: "result" } } : {};
  nodes[`n${index}`] = { type: "turn", parent, x: 140 + (index % 49) * 230, y: 80, wires };
}
const library = readLibrary(readLibraryFiles());
const document = { ...newDocument(), nodes };
const target = { library, document };
const text = printDocument(document);
const from = { node: "n200", socket: "result" };
const to = { node: "n500", socket: "point" };

const WORK: Record<string, () => unknown> = {
  "Copy the document (peer)": () => structuredClone(document),
  Open: () => parseDocument(text, "bench.qgraph"),
  Save: () => printDocument(document),
  Check: () => checkDocument(library, { ...document, nodes: { ...nodes } }),
  "Set a value": () => setValue(target, { node: "n200", socket: "angle" }, 1),
  "Move a node": () => moveNodes(target, ["n200"], { x: 1, y: 1 }),
  "Try a wire on every node": () => {
    const check = connectionCheck(scopeOf(target), { ...from, side: "output" });
    return Object.keys(nodes).map((node) => check({ node, socket: "point" }));
  },
  Connect: () => connect(target, from, to),
  "Add a node into a wire": () => addNode(target, "turn", { splice: to }),
};

const times = await race(
  21,
  Object.values(WORK).map((work) => async () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  }),
);
for (const [index, name] of Object.keys(WORK).entries()) {
  const [ms = 0, peerMs = 1] = [times[index], times[0]];
  console.log(`  ${name.padEnd(28)} ${ms.toFixed(1).padStart(6)} ms   ${(ms / peerMs).toFixed(1)} copies`);
}
