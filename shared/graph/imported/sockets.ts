import type { Socket } from "../../library/types";
import type { GraphNode, ImportedKernel, PoemParameter, SocketType } from "../schema";
import { bufferForm, companionOf, isBuffer, isFloating, keyOf } from "./parameters";

/** The work items of a poem that nothing else gives a size, in each dimension. */
export const DEFAULT_ITEM_COUNT = 64;

export const DEFINITIONS_KEY = "definitions";
export const listKey = (key: string): string => `${key}.list`;
export const centreKey = (key: string): string => `${key}.centre`;
export const itemsKey = (axis: number): string => `items.${"xyz"[axis]}`;
export const groupKey = (axis: number): string => `group.${"xyz"[axis]}`;

/** A positional argument's key is `arg.N`, and a keyword's `key.NAME`. */
export const KEYWORD_PREFIX = "key.";

const CALL_TYPES: readonly SocketType[] = ["number", "integer", "toggle", "point", "vector"];

export function callSockets({ sockets = [] }: GraphNode): Socket[] {
  return sockets.map(({ key, label, type, default: initial, min, max }) => ({
    key,
    label,
    type: CALL_TYPES.includes(type) ? type : "text",
    default: initial,
    min,
    max,
    host: true,
  }));
}

function valueSocket({ name, parts = [] }: PoemParameter): Omit<Socket, "key" | "label"> {
  const [first = ""] = parts;
  if (parts.length === 1 && isFloating(first)) return { type: "number", default: 1, min: -4, max: 4 };
  if (parts.length === 1) {
    const isSize = /^(n|num\w*|(\w*_)?(size|count|len|length|width|height))$/i.test(name);
    return { type: "integer", default: isSize ? DEFAULT_ITEM_COUNT : 1, min: 0, max: 100 };
  }
  if (parts.length <= 3 && parts.every(isFloating))
    return { type: parts.length === 2 ? "point" : "vector", min: -2, max: 2 };
  return { type: "text", default: parts.map(() => 0).join(", "), help: `Its parts: ${parts.join(", ")}.` };
}

function bufferSocket(key: string, parameter: PoemParameter): Socket {
  return { key, label: parameter.name, type: bufferForm(parameter).type, whole: true, wireOnly: true };
}

function inputsFor(node: GraphNode, key: string, parameter: PoemParameter): Socket[] {
  const { name, kind } = parameter;
  const base = { key, label: name, host: true };
  switch (kind) {
    case "value":
      return [{ ...base, ...valueSocket(parameter) }];
    case "pixels":
    case "image":
      return [
        { ...bufferSocket(key, parameter), help: "The picture that it starts as. Unwired, an empty canvas." },
      ];
    case "array": {
      const wire = { ...bufferSocket(key, parameter), help: "The list that it starts as." };
      const help = 'Numbers such as "1, 2, 3", or "1000 zeros". Left empty, a zero for each work item.';
      const typed: Socket = { ...base, key: listKey(key), label: `${name} =`, type: "text", help };
      return node.wires?.[key] ? [wire] : [wire, typed];
    }
    case "local":
      return [{ ...base, label: `${name} length`, type: "integer", default: 256, min: 1, max: 1024 }];
    case "camera":
      return [
        { ...base, label: `${name} width`, type: "number", default: 4, min: 0.1, max: 40, logarithmic: true },
        { ...base, key: centreKey(key), label: `${name} centre`, type: "point", min: -4, max: 4 },
      ];
    case "sampler":
      return [{ ...base, type: "text", default: "nearest, clamp-to-edge" }];
    case "unknown":
      return [];
  }
}

function launchSockets({ dimensions }: ImportedKernel): Socket[] {
  const axes = dimensions === 1 ? [""] : [" across", " down", " deep"].slice(0, dimensions);
  const base = { type: "integer", host: true, default: 0, min: 0 } as const;
  const itemsHelp = `How many run. At 0, one for each pixel or item of its first filled input, else ${DEFAULT_ITEM_COUNT}.`;
  const groupHelp = "Work items in each work group. At 0, any number that divides them.";
  return [
    ...axes.map((axis, at) => ({
      ...base,
      key: itemsKey(at),
      label: `Work items${axis} (0: auto)`,
      max: 4096,
      help: itemsHelp,
    })),
    ...axes.map((axis, at) => ({
      ...base,
      key: groupKey(at),
      label: `Group size${axis} (0: auto)`,
      max: 256,
      help: groupHelp,
    })),
  ];
}

export function kernelSockets(
  node: GraphNode,
  kernel: ImportedKernel,
): { inputs: Socket[]; outputs: Socket[] } {
  const filled = kernel.parameters.filter((parameter) => !companionOf(kernel, parameter));
  return {
    inputs: [
      { key: DEFINITIONS_KEY, label: "Definitions", type: "text", host: true, wireOnly: true },
      ...filled.flatMap((parameter) => inputsFor(node, keyOf(kernel, parameter), parameter)),
      ...launchSockets(kernel),
    ],
    outputs: filled
      .filter((parameter) => isBuffer(parameter) && !parameter.readOnly)
      .map((parameter) => ({
        ...bufferSocket(keyOf(kernel, parameter), parameter),
        help: "As the poem left it.",
      })),
  };
}
