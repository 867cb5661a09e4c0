import { ancestorsOf } from "#shared/graph/checks/structure";
import type { Point } from "#shared/graph/edits/edit";
import type { Box, Rectangle } from "#shared/graph/edits/layout";
import {
  DOMAIN_SOCKET,
  FRAME_HEADER_HEIGHT,
  HEADER_HEIGHT,
  ROW_HEIGHT,
  type Row,
} from "#shared/graph/edits/node-size";
import type { GraphNode } from "#shared/graph/schema";
import { domainKind, type Scope, shapeOf } from "#shared/graph/shape";

/** A socket as it is drawn. */
export interface Port extends Row {
  wired: boolean;
  /** What an unwired input reads from the frames around it, such as "pixel's position". */
  implied: string | undefined;
}

function impliedText(scope: Scope, id: string, implicit: string): string | undefined {
  const [key, component] = implicit.split(".");
  for (const frame of ancestorsOf(scope, id)) {
    const { outputs, label, definition } = shapeOf(scope, frame);
    const lent = outputs.find((socket) => socket.inner && socket.key === key);
    if (!lent) continue;
    const isPixels = ["canvas", "input"].includes(domainKind(scope.nodes[frame] as GraphNode));
    const owner = definition?.kind === "poem" ? (isPixels ? "pixel" : "item") : label;
    return `${owner}${owner.endsWith("s") ? "'" : "'s"} ${component ?? lent.label.toLowerCase()}`;
  }
  return scope.group ? `${component ?? key} outside` : undefined;
}

export function portsOf(scope: Scope, id: string, box: Box, isUsed: (output: string) => boolean): Port[] {
  const { wires, collapsed } = scope.nodes[id] as GraphNode;
  return box.rows
    .filter(({ socket }) => socket !== DOMAIN_SOCKET && !(collapsed && socket.inner))
    .map(({ socket, side, x, y, width }) => {
      const isInput = side === "input";
      const wired = isInput ? wires?.[socket.key] !== undefined : isUsed(socket.key);
      const implied =
        isInput && socket.implicit && !wired ? impliedText(scope, id, socket.implicit) : undefined;
      return { socket, side, x, y, width, wired, implied };
    });
}

/** The middle of a socket's dot, from its node's corner. */
export function portPoint({ side, x, y, width }: Row): Point {
  return { x: side === "input" ? x : x + width, y: y + ROW_HEIGHT / 2 };
}

/** Where a wire ends whose socket is not shown. */
export function edgePoint(box: Box, side: Row["side"]): Point {
  return { x: side === "input" ? 0 : box.width, y: HEADER_HEIGHT / 2 };
}

export function rowRect({ x, y, width }: Row): Rectangle {
  return { x, y, width, height: ROW_HEIGHT };
}

/** The height of a frame's header with its outer sockets. */
export function gripHeight({ ports }: { ports: readonly Row[] }): number {
  return Math.max(
    FRAME_HEADER_HEIGHT,
    ...ports.map(({ socket, y }) => (socket.inner ? 0 : y + ROW_HEIGHT + 4)),
  );
}
