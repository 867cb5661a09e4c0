import type { ELK, ElkExtendedEdge, ElkNode } from "elkjs/lib/elk-api";
import { dependenciesOf } from "../checks/dependencies";
import { ancestorsOf, nodeOf, placeOf } from "../checks/structure";
import { holdsStatements } from "../imported/nodes";
import type { SocketRef } from "../schema";
import type { Scope } from "../shape";
import { shapeOf } from "../shape";
import { type EditResult, edit, type Point, scopeOf, type Target } from "./edit";
import { withContents } from "./frames";
import { boundsOf, boxOf, originIn } from "./layout";
import { shift } from "./make-room";
import { frameInsets, GAP, ROW_HEIGHT, type Row } from "./node-size";

const LAYOUT_OPTIONS = {
  "elk.algorithm": "layered",
  "elk.direction": "RIGHT",
  "elk.padding": "[top=0,left=0,bottom=0,right=0]",
  "elk.spacing.nodeNode": String(GAP / 2),
  "elk.spacing.componentComponent": String(GAP),
  "elk.layered.spacing.nodeNodeBetweenLayers": String(GAP * 1.25),
  // Wires are curves that the canvas draws itself, so they need no lanes of their own.
  "elk.layered.spacing.edgeNodeBetweenLayers": "0",
  "elk.layered.spacing.edgeEdgeBetweenLayers": "0",
  "elk.layered.thoroughness": "2",
};

/** Nodes that lie side by side, with a port wherever a wire meets one or something inside it. */
function graphOf(scope: Scope, ids: readonly string[]): ElkNode {
  const children = new Map<string, ElkNode>();
  for (const id of ids) {
    const { width, height } = boxOf(scope, id);
    children.set(id, { id, width, height, ports: [], layoutOptions: { "elk.portConstraints": "FIXED_POS" } });
  }
  const portOn = (child: ElkNode, end: SocketRef, side: Row["side"]): string => {
    const box = boxOf(scope, end.node);
    const row = box.rows.find((other) => other.side === side && other.socket.key === end.socket);
    const y = Math.min(child.height ?? 0, box.y + (row?.y ?? 0) + ROW_HEIGHT / 2 - boxOf(scope, child.id).y);
    const id = `${child.id}/${side}/${y}`;
    const port = {
      id,
      x: side === "output" ? child.width : 0,
      y,
      layoutOptions: { "elk.port.side": side === "output" ? "EAST" : "WEST" },
    };
    if (!child.ports?.some((other) => other.id === id)) child.ports?.push(port);
    return id;
  };
  const edges = dependenciesOf(scope, "verses").edges.flatMap(({ wire }, index): ElkExtendedEdge[] => {
    if (!wire) return [];
    const [from, to] = [wire.from, wire.to].map(({ node }) =>
      children.get([node, ...ancestorsOf(scope, node)].find((id) => children.has(id)) ?? ""),
    );
    if (!from || !to || from === to) return [];
    return [
      {
        id: `/${index}`,
        sources: [portOn(from, wire.from, "output")],
        targets: [portOn(to, wire.to, "input")],
      },
    ];
  });
  return { id: "/", layoutOptions: LAYOUT_OPTIONS, children: [...children.values()], edges };
}

/** Where the arranged nodes start: at the inner corner of a frame that is being tidied, else where they did. */
function cornerFor(scope: Scope, ids: readonly string[], tidied: ReadonlySet<string>): Point {
  const { parent, slot } = placeOf(scope, ids[0] as string);
  if (parent === undefined || !tidied.has(parent)) return boundsOf(ids.map((id) => boxOf(scope, id)));
  const { left, top } = frameInsets(shapeOf(scope, parent));
  const origin = originIn(boxOf(scope, parent), slot);
  return { x: origin.x + left, y: origin.y + top };
}

/** Imported statements read from top to bottom, as their code does. */
function stacked(scope: Scope, ids: readonly string[]): ElkNode[] {
  let y = 0;
  return ids
    .toSorted((a, b) => (nodeOf(scope, a).order ?? 0) - (nodeOf(scope, b).order ?? 0))
    .map((id) => {
      const placed = { id, x: 0, y };
      y += boxOf(scope, id).height + GAP / 4;
      return placed;
    });
}

async function arrange(
  elk: ELK,
  scope: Scope,
  ids: readonly string[],
  corner: Point,
): Promise<[string, Point][]> {
  const frame = scope.nodes[nodeOf(scope, ids[0] as string).parent ?? ""];
  const isColumn = ids.length === 1 || holdsStatements(frame?.type ?? "");
  const placed = isColumn ? stacked(scope, ids) : ((await elk.layout(graphOf(scope, ids))).children ?? []);
  const start = boundsOf(placed.map(({ x = 0, y = 0 }) => ({ x, y, width: 0, height: 0 })));
  return placed.map(({ id, x = 0, y = 0 }) => {
    const box = boxOf(scope, id);
    return [id, { x: corner.x + x - start.x - box.x, y: corner.y + y - start.y - box.y }];
  });
}

/**
 * Arranges nodes from left to right along their wires: these and what they hold, or all of them. A window
 * passes an `elk` that works in another thread.
 */
export async function tidyLayout(
  target: Target,
  ids: readonly string[] | undefined,
  elk: ELK,
): Promise<EditResult> {
  const start = scopeOf(target);
  const chosen = ids?.filter((id) => start.nodes[id]) ?? [];
  const tidied = withContents(start, chosen.length > 0 ? chosen : Object.keys(start.nodes));
  const levels: Map<string, string[]>[] = [];
  for (const id of Object.keys(start.nodes).filter((node) => tidied.has(node))) {
    const depth = ancestorsOf(start, id).length;
    levels[depth] ??= new Map();
    levels[depth].getOrInsert(JSON.stringify(placeOf(start, id)), []).push(id);
  }

  let result = edit(target, () => {});
  // A frame's size is known only once what it holds has been arranged.
  for (const level of levels.filter(Boolean).reverse()) {
    if (!result.ok) break;
    const current = { ...target, document: result.document };
    const scope = scopeOf(current);
    const moves: [string, Point][] = [];
    for (const siblings of level.values())
      moves.push(...(await arrange(elk, scope, siblings, cornerFor(scope, siblings, tidied))));
    result = edit(current, (draft) => {
      for (const [id, delta] of moves) {
        shift(draft, id, delta);
        if (chosen.length > 0 && !tidied.has(draft.node(id).parent ?? "")) draft.grown.add(id);
      }
    });
  }
  return result;
}
