import { resolve } from "node:path";
import { fromHex } from "#shared/graph/hex-color";
import type { GraphDocument, GraphNode, SocketSpec, Value } from "#shared/graph/schema";
import { DEFAULT_CONTROL_SOCKET } from "#shared/graph/shape";
import { MAX_CURVE_POINTS, MAX_RAMP_STOPS, TYPE_PHRASES } from "#shared/graph/socket-types";
import { parseTypedNumber } from "#shared/graph/typed-number";
import { fail } from "#shared/protocol/diagnostic-error";
import { didYouMean } from "#shared/scribble/reporter";
import type { Assignment } from "./options";

type ControlType = Pick<SocketSpec, "type" | "options">;

/** Thrown inside this file with what to try. */
class Unreadable extends Error {}

function refuse(hint: string): never {
  throw new Unreadable(hint);
}

const quoted = (names: readonly string[]): string => names.map((name) => `"${name}"`).join(", ");
const loosely = (name: string): string =>
  name
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]+/g, "");

/** The name as written, else the only one that differs from it in case, spaces or dashes. */
function match(name: string, names: readonly string[]): string | undefined {
  const near = names.filter((other) => loosely(other) === loosely(name));
  return near.includes(name) ? name : near.length === 1 ? near[0] : undefined;
}

function readNumber(text: string): number {
  const typed = parseTypedNumber(text);
  return "value" in typed ? typed.value : refuse(typed.error);
}

/** Commas are decimal ones where semicolons or spaces alone part the numbers into a count that `fits`. */
function readNumbers(text: string, fits: (count: number) => boolean): number[] | undefined {
  const inner = text.replace(/^[[(](.*)[\])]$/s, "$1").trim();
  const parts = [/;/, /,?\s+/, /,/, /[\s,;]+/].map((separator) => inner.split(separator));
  return parts.find(({ length }) => fits(length))?.map(readNumber);
}

function readInteger(text: string, { options }: ControlType): number {
  if (options) {
    const named = match(text, options);
    const index = named === undefined ? Number(/^\d+$/.exec(text)?.[0]) : options.indexOf(named);
    return index < options.length
      ? index
      : refuse(didYouMean(text, options) ?? `Its options are ${quoted(options)}.`);
  }
  const number = readNumber(text);
  return number === (number | 0) ? number : refuse("Give one without a fraction, within ±2147483647.");
}

function readColor(text: string): number[] {
  const hex = fromHex(text);
  if (hex) return hex;
  const channels = readNumbers(text, (count) => count === 3 || count === 4);
  return channels?.every((channel) => channel >= 0 && channel <= 1)
    ? [...channels, 1].slice(0, 4)
    : refuse('Write it as "#ff8800", or as 1,0.5,0 with each from 0 to 1.');
}

/** Colours, evenly spread. */
function readRamp(text: string): number[] {
  const colors = text.split(/[\s,;]+/).map(fromHex);
  if (colors.length < 2 || colors.length > MAX_RAMP_STOPS || colors.includes(undefined)) {
    refuse(`Give 2 to ${MAX_RAMP_STOPS} colours, such as "#000000,#ff8800,#ffffff".`);
  }
  return colors.flatMap((color = [], index) => [index / (colors.length - 1), ...color]);
}

function readCurve(text: string): number[] {
  const numbers = readNumbers(
    text.replace(/[\s,;]+/g, ";"),
    (count) => count >= 4 && count % 2 === 0 && count <= 2 * MAX_CURVE_POINTS,
  );
  if (numbers?.every((x, index) => index % 2 === 1 || x >= (numbers[index - 2] ?? x))) return numbers;
  return refuse(`Give x and y of 2 to ${MAX_CURVE_POINTS} points, left to right: 0,0,0.5,0.8,1,1.`);
}

function readValue(written: string, socket: ControlType): Value {
  const text = written.trim();
  switch (socket.type) {
    case "text":
      return written;
    case "file":
      return written && resolve(written);
    case "integer":
      return readInteger(text, socket);
    case "toggle":
      if (/^(true|yes|on|1)$/i.test(text)) return true;
      return /^(false|no|off|0)$/i.test(text) ? false : refuse("Give on or off.");
    case "point":
    case "vector": {
      const example = socket.type === "point" ? ["0.5", "-1"] : ["0.5", "-1", "2"];
      const numbers = readNumbers(text, (count) => count === example.length);
      if (numbers) return numbers;
      return refuse(
        `Write it as ${example.join(",")}, or with decimal commas as "${example.join(";").replace(".", ",")}".`,
      );
    }
    case "color":
      return readColor(text);
    case "ramp":
      return readRamp(text);
    case "curve":
      return readCurve(text);
    default:
      return readNumber(text);
  }
}

function readControl(name: string, text: string, socket: ControlType): Value {
  try {
    return readValue(text, socket);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const kind = socket.options ? "one of its options" : TYPE_PHRASES[socket.type];
    return fail("bad-control-value", `The control "${name}" takes ${kind}, but was given "${text}".`, {
      hint: error.message,
    });
  }
}

/** Reads `--set` against the controls, by their labels. Files are named from the current folder. */
export function readAssignments(
  controls: ReadonlyMap<string, ControlType>,
  assignments: readonly Assignment[],
): [name: string, value: Value][] {
  const names = [...controls.keys()];
  const listing =
    names.length > 0 ? `Its controls are ${quoted(names)}.` : "It has none: add a Control node in the app.";
  return assignments.map(([written, text]) => {
    const name =
      match(written, names) ??
      fail("unknown-control", `The graph has no control "${written}".`, {
        hint: didYouMean(written, names) ?? listing,
      });
    return [name, readControl(name, text, controls.get(name) as ControlType)];
  });
}

/** Carries out `--set`. A value takes the place of any keyframes or wire. */
export function setControls(document: GraphDocument, assignments: readonly Assignment[]): GraphDocument {
  const controls = Object.entries(document.nodes).filter(([, { type }]) => type === "@control");
  const nameOf = (node: GraphNode): string => node.label ?? "Control";
  const types = new Map(
    controls.map(([, node]) => [nameOf(node), node.sockets?.[0] ?? DEFAULT_CONTROL_SOCKET]),
  );
  const nodes = { ...document.nodes };
  for (const [name, value] of readAssignments(types, assignments)) {
    for (const [id, { keyframes: _keyframes, wires: _wires, ...node }] of controls)
      if (nameOf(node) === name) nodes[id] = { ...node, values: { value } };
  }
  return { ...document, nodes };
}
