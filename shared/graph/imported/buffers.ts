import type { Binding } from "../../library/types";
import { type Expression, operate, product, rounded } from "../../plan/expression";
import { fail } from "../../protocol/diagnostic-error";
import type { Extents } from "../flat/extents";
import type { Extent, FlatNode } from "../flat/flat-graph";
import type { ImportedKernel, PoemParameter } from "../schema";
import { kernelIn } from "./nodes";
import { bufferForm, isBuffer, isPicture, keyOf, readList } from "./parameters";
import { DEFAULT_ITEM_COUNT, itemsKey, listKey } from "./sockets";

export const kernelOf = (poem: FlatNode): ImportedKernel => kernelIn(poem.source) as ImportedKernel;

function bufferAt({ source }: FlatNode, key: string): PoemParameter | undefined {
  const kernel = kernelIn(source);
  return kernel?.parameters.find((parameter) => isBuffer(parameter) && keyOf(kernel, parameter) === key);
}

/** To the rest of the graph, an imported poem's buffer is like one that a verse writes in place. */
export function importedBinding(node: FlatNode, key: string): Binding | undefined {
  const parameter = bufferAt(node, key);
  if (!parameter) return undefined;
  const { format, bytes } = bufferForm(parameter);
  const options = { format, bytes: String(bytes) };
  return {
    name: parameter.name,
    key,
    role: "inout",
    cType: "",
    keyword: false,
    lanes: false,
    buffer: true,
    options,
  };
}

/** What is typed into the field of the socket `key`. */
export function typedList(
  poem: FlatNode,
  parameter: PoemParameter,
  key: string,
): { count: number; memory?: Uint8Array } | undefined {
  const list = readList(parameter, String(poem.source.values?.[key] ?? ""));
  if (!list || !("error" in list)) return list;
  return fail("bad-argument", `${poem.label}'s "${parameter.name}" ${list.error}.`, {
    node: poem.origin,
    socket: key,
  });
}

/** In the poem's own items. Nothing for an array that is neither wired nor typed in. */
function filledExtent(poem: FlatNode, parameter: PoemParameter, extents: Extents): Extent | undefined {
  const key = keyOf(kernelOf(poem), parameter);
  const wire = poem.wires.get(key);
  const wired = wire && (wire.socket.host ? extents.canvas : extents.of(wire));
  if (isPicture(parameter)) return wired ?? extents.canvas;
  if (!wired) {
    const list = typedList(poem, parameter, listKey(key));
    return list && [list.count];
  }
  const { length } = bufferForm(parameter);
  return length === 1 ? wired : [operate("floor", operate("/", product(wired), length))];
}

/** The work items in each dimension: as set, or else to suit the first filled buffer, pictures before arrays. */
export function workItems(poem: FlatNode, extents: Extents): Expression[] {
  const { parameters, dimensions } = kernelOf(poem);
  const [filled] = [...parameters.filter(isPicture), ...parameters.filter(({ kind }) => kind === "array")]
    .map((parameter) => filledExtent(poem, parameter, extents))
    .filter((extent) => extent && (dimensions === 1 || extent.length > 1));
  return Array.from({ length: dimensions }, (_, axis) => {
    const suited = filled && (dimensions === 1 ? product(filled) : (filled[axis] ?? 1));
    const set = rounded(extents.values.scalar(poem, itemsKey(axis)));
    const automatic = suited ?? DEFAULT_ITEM_COUNT;
    return typeof set === "number" ? (set > 0 ? set : automatic) : ["if", ["<", 0, set], set, automatic];
  });
}

/** The size of a buffer that no other buffer is wired into. */
export function unwiredExtent(poem: FlatNode, key: string, extents: Extents): Extent {
  const parameter = bufferAt(poem, key) as PoemParameter;
  if (isPicture(parameter)) return extents.canvas;
  const extent = filledExtent(poem, parameter, extents) ?? workItems(poem, extents);
  const { length } = bufferForm(parameter);
  return length === 1 ? extent : [product([...extent, length])];
}
