import { basename } from "pathe";
import type { Point } from "#shared/graph/edits/edit";
import type { Rectangle } from "#shared/graph/edits/layout";
import { HEADER_HEIGHT } from "#shared/graph/edits/node-size";
import { valueAt } from "#shared/graph/keyframes";
import type { Value } from "#shared/graph/schema";
import type { Socket } from "#shared/library/types";
import { toHex } from "../../fields/color";
import { fillOf, formatNumber } from "../../fields/number-scale";
import { usePlayback } from "../../state/playback";
import { socketColor } from "../../theme/colors";
import { shifted } from "../scene/geometry";
import { portPoint } from "../scene/ports";
import type { NodeView } from "../scene/scene";
import { ink, mix } from "./ink";

const FIELD_HEIGHT = 22;
const NOTE_LINE_HEIGHT = 20;
/** A field has room for about this much of a text. */
const TEXT_LENGTH = 14;

function textOf({ type, options }: Socket, value: Value): string {
  if (typeof value === "number") return options?.[value] ?? formatNumber(value);
  if (typeof value === "boolean") return value ? "On" : "Off";
  if (typeof value === "string") return type === "file" ? basename(value) : value;
  return type === "point" || type === "vector" ? value.map(formatNumber).join("   ") : "";
}

/** `left` is the middle of the field's left end. */
function paintField(
  context: CanvasRenderingContext2D,
  socket: Socket,
  value: Value,
  left: Point,
  width: number,
): void {
  const top = left.y - FIELD_HEIGHT / 2;
  context.fillStyle = ink("var(--surface-field)");
  context.fillRect(left.x, top, width, FIELD_HEIGHT);
  if (typeof value === "number" && !socket.options) {
    context.fillStyle = mix("var(--accent)", 16, "field");
    context.fillRect(left.x, top, width * (fillOf(socket, value) ?? 0), FIELD_HEIGHT);
  } else if (Array.isArray(value) && socket.type === "color") {
    context.fillStyle = toHex(value);
    context.fillRect(left.x + width * 0.56, top, width * 0.44, FIELD_HEIGHT);
  }
  const text = textOf(socket, value);
  context.fillStyle = ink("var(--text)");
  context.textAlign = "right";
  const shown = text.length > TEXT_LENGTH ? `${text.slice(0, TEXT_LENGTH)}…` : text;
  context.fillText(shown, left.x + width - 7, left.y, width * 0.55);
}

/** Sockets with their names, and from close by their values. */
export function paintRows(
  context: CanvasRenderingContext2D,
  { ports, node }: NodeView,
  corner: Point,
  isClose: boolean,
): void {
  context.font = '12px "Inter Variable"';
  const { frame } = usePlayback.getState();
  for (const port of ports) {
    const { socket, side, wired, implied, width } = port;
    const { x, y } = shifted(portPoint(port), corner);
    context.fillStyle = ink(socketColor(socket.type));
    context.fillRect(x - 4, y - 4, 8, 8);
    if (node.collapsed) continue;
    const isInput = side === "input";
    const hasField = isClose && isInput && !wired && !implied && !socket.wireOnly;
    if (hasField) paintField(context, socket, valueAt(node, socket, frame), { x: x + 11, y }, width - 19);
    context.fillStyle = ink(isClose && !hasField ? "var(--text)" : "var(--text-muted)");
    context.textAlign = isInput ? "left" : "right";
    context.fillText(socket.label, x + (isInput ? 18 : -14), y, width - 20);
  }
  context.textAlign = "left";
}

export function paintNote(
  context: CanvasRenderingContext2D,
  { node }: NodeView,
  { x, y, width, height }: Rectangle,
): void {
  context.font = '14px "Inter Variable"';
  let top = HEADER_HEIGHT;
  for (const paragraph of String(node.values?.text ?? "").split("\n")) {
    const words = paragraph.split(" ");
    while (words.length > 0) {
      if (top + NOTE_LINE_HEIGHT > height) return;
      let line = words.shift() as string;
      while (words.length > 0 && context.measureText(`${line} ${words[0]}`).width <= width - 24)
        line += ` ${words.shift()}`;
      context.fillText(line, x + 12, y + top + 8, width - 24);
      top += NOTE_LINE_HEIGHT;
    }
  }
}
