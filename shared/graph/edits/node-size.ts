import { HOST_NODES } from "../../library/host-nodes";
import type { Socket } from "../../library/types";
import { isGroupEdge } from "../checks/structure";
import { remember } from "../checks/traversal";
import { isImported, showsCode } from "../imported/nodes";
import type { GraphNode } from "../schema";
import type { NodeShape } from "../shape";

export const NODE_WIDTH = 176;
export const HEADER_HEIGHT = 30;
export const ROW_HEIGHT = 26;
export const NODE_PADDING = 6;
export const NOTE_SIZE = { width: 220, height: 110 };
/** The room under the rows of the nodes that show their results. */
export const RESULT_HEIGHTS: ReadonlyMap<string, number> = new Map([
  ["@output", ROW_HEIGHT],
  ["@chart", 4 * ROW_HEIGHT],
]);

/** Imported nodes hold C, which needs more room than a slider does. */
const IMPORTED_WIDTH = 260;
const CODE_LINE_HEIGHT = 16;
const CODE_CHARACTER_WIDTH = 6.7;
const CODE_PADDING = 10;
/** How much of its text a code node shows. */
export const CODE_SHOWN = { lines: 16, columns: 84 };

export const FRAME_HEADER_HEIGHT = 34;
export const FRAME_PADDING = 16;
export const FRAME_MIN_WIDTH = 360;
/** The width of a frame's outer input, with its field. */
export const FRAME_FIELD_WIDTH = 190;
/** The width of the rails that hold lent sockets and hand-backs. */
export const RAIL_WIDTH = 80;
export const SLOT_HEADER_HEIGHT = 22;
export const EMPTY_BODY = { width: NODE_WIDTH, height: 56 };

/** The room left between nodes that are placed for the user. */
export const GAP = 40;

export interface Size {
  width: number;
  height: number;
}

/** A socket's row, `ROW_HEIGHT` high, from its node's corner. An input's dot is at its left, an output's at its right. */
export interface Row {
  socket: Socket;
  side: "input" | "output";
  x: number;
  y: number;
  width: number;
}

export function column(
  sockets: readonly Socket[],
  side: Row["side"],
  x: number,
  y: number,
  width: number,
): Row[] {
  return sockets.map((socket, index) => ({ socket, side, x, y: y + index * ROW_HEIGHT, width }));
}

function codeSize({ type, code = "" }: GraphNode): Size {
  if (!showsCode(type)) return { width: 0, height: 0 };
  const lines = code.split("\n", CODE_SHOWN.lines);
  const columns = Math.min(CODE_SHOWN.columns, Math.max(...lines.map(({ length }) => length)));
  return {
    width: Math.ceil(columns * CODE_CHARACTER_WIDTH) + 2 * CODE_PADDING,
    height: lines.length * CODE_LINE_HEIGHT + CODE_PADDING,
  };
}

function rowsOf({ inputs, outputs }: NodeShape, width = NODE_WIDTH): readonly Row[] {
  return [
    ...column(outputs, "output", 0, HEADER_HEIGHT, width),
    ...column(inputs, "input", 0, HEADER_HEIGHT + outputs.length * ROW_HEIGHT, width),
  ];
}

const usualRowsOf = remember(rowsOf);

/** A node that is no frame, or a collapsed frame. A collapsed node has all its sockets in its header. */
export function nodeSize(node: GraphNode, shape: NodeShape): Size & { rows: readonly Row[] } {
  if (node.type === "@note") {
    const height = node.collapsed ? HEADER_HEIGHT : (node.height ?? NOTE_SIZE.height);
    return { width: node.width ?? NOTE_SIZE.width, height, rows: [] };
  }
  const code = codeSize(node);
  const width = isImported(node.type) ? Math.max(IMPORTED_WIDTH, code.width) : NODE_WIDTH;
  const rows = width === NODE_WIDTH ? usualRowsOf(shape) : rowsOf(shape, width);
  if (node.collapsed) {
    const y = (HEADER_HEIGHT - ROW_HEIGHT) / 2;
    return { width, height: HEADER_HEIGHT, rows: rows.map((row) => ({ ...row, y })) };
  }
  // A group's own inputs and outputs end in a row that invites another wire.
  const footer = isGroupEdge(node.type) ? ROW_HEIGHT : (RESULT_HEIGHTS.get(node.type) ?? 0);
  return {
    width,
    height: HEADER_HEIGHT + rows.length * ROW_HEIGHT + footer + code.height + NODE_PADDING,
    rows,
  };
}

export const DOMAIN_SOCKET = HOST_NODES.find(({ type }) => type === "@poem")?.inputs[0] as Socket;

/** The sockets in the rows under a frame's header. A poem's `domain` menu is in the header itself. */
function outer(sockets: readonly Socket[]): Socket[] {
  return sockets.filter((socket) => !socket.inner && socket !== DOMAIN_SOCKET);
}

/** The room between a frame's edges and what it holds. */
export function frameInsets({ inputs, outputs }: NodeShape): { top: number; left: number; right: number } {
  const rail = (sockets: readonly Socket[]): number =>
    sockets.some(({ inner }) => inner) ? RAIL_WIDTH + GAP / 2 + FRAME_PADDING : FRAME_PADDING;
  const top =
    FRAME_HEADER_HEIGHT + Math.max(outer(inputs).length, outer(outputs).length) * ROW_HEIGHT + FRAME_PADDING;
  return { top, left: rail(outputs), right: rail(inputs) };
}

/** A frame's outer sockets under its header, what it lends at the left, and each slot's hand-backs at the right. */
export function frameRows(
  shape: NodeShape,
  width: number,
  slotTops: ReadonlyMap<string | undefined, number>,
): Row[] {
  const { inputs, outputs, definition } = shape;
  const fieldWidth = isImported(definition?.type ?? "") ? IMPORTED_WIDTH : FRAME_FIELD_WIDTH;
  const lent = outputs.filter(({ inner }) => inner);
  return [
    ...column(outer(inputs), "input", 0, FRAME_HEADER_HEIGHT, fieldWidth),
    ...column(outer(outputs), "output", width - RAIL_WIDTH, FRAME_HEADER_HEIGHT, RAIL_WIDTH),
    ...column(lent, "output", 0, frameInsets(shape).top, RAIL_WIDTH),
    ...[...slotTops].flatMap(([slot, top], index) =>
      column(handBacks(shape, slot, index), "input", width - RAIL_WIDTH, top, RAIL_WIDTH),
    ),
  ];
}

/** Those that belong to no slot are shown in the first. */
export function handBacks({ inputs }: NodeShape, slot: string | undefined, index: number): Socket[] {
  return inputs.filter((input) => input.inner && (input.slot === slot || (!input.slot && index === 0)));
}
