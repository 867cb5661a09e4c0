import equal from "fast-deep-equal";
import type { GraphDocument, GraphNode, Group, Nodes } from "../schema";

const meaningOf = (node: GraphNode): unknown => ({ ...node, x: 0, y: 0, collapsed: false });

function sameEntries<Entry>(
  a: [string, Entry][],
  b: [string, Entry][],
  same: (a: Entry, b: Entry) => boolean,
): boolean {
  return (
    a.length === b.length &&
    a.every(([key, entry], index) => {
      const [otherKey, other] = b[index] as [string, Entry];
      return key === otherKey && (entry === other || same(entry, other));
    })
  );
}

function sameNodes(a: Nodes, b: Nodes): boolean {
  const working = (nodes: Nodes): [string, GraphNode][] =>
    Object.entries(nodes).filter(([, { type }]) => type !== "@note");
  return (
    a === b || sameEntries(working(a), working(b), (one, other) => equal(meaningOf(one), meaningOf(other)))
  );
}

function sameGroup(a: Group, b: Group): boolean {
  return equal({ ...a, nodes: {} }, { ...b, nodes: {} }) && sameNodes(a.nodes, b.nodes);
}

/** Whether two versions of a document differ only in what no run can see: places, folds, notes and the title. */
export function sameResults(a: GraphDocument, b: GraphDocument): boolean {
  const settings = ({ width, height, timeline, scribbles }: GraphDocument): unknown => [
    width,
    height,
    timeline,
    scribbles,
  ];
  return (
    equal(settings(a), settings(b)) &&
    sameNodes(a.nodes, b.nodes) &&
    sameEntries(Object.entries(a.groups ?? {}), Object.entries(b.groups ?? {}), sameGroup)
  );
}
