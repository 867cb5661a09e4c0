import type { SocketType } from "../graph/schema";
import { isValueType } from "../graph/socket-types";
import { fail } from "../protocol/diagnostic-error";
import type { OutlineParameter } from "../scribble/types";
import { C_TYPES, GENERIC_C_TYPE, socketTypeOf } from "./c-types";
import { labelFromName, parseDocComment, parseSocketTag, type SocketTag, splitList } from "./doc-comment";
import { socketFor } from "./scribble-socket";
import type { Binding, LibraryItem, NodeDefinition, Socket } from "./types";

const SOCKET_ROLES = ["in", "out", "inout", "lends", "takes"];

/** Follows a buffer parameter's name to make the name of one of its sizes. */
export const SIZE_SUFFIX = /_(width|height|depth|count)$/;

/** Follows an input's name to make a `bool` that says whether it has a wire. */
const WIRED_SUFFIX = /_wired$/;

/** The key of the sockets through which a distortion takes and gives a picture. */
export const PICTURE_KEY = "picture";

const VECTOR_ADVICE: Record<string, string> = {
  float2: "qb_point, which has x and y,",
  float3: "qb_vector, which has x, y and z,",
  float4: "qb_color, which has r, g, b and a,",
};

function roleOf(parameter: OutlineParameter, tag: SocketTag | undefined, buffers: string[]): Binding["role"] {
  if (parameter.space === "local") return "local";
  if (parameter.name === "slot_count") return "slot-count";
  if (WIRED_SUFFIX.test(parameter.name)) return "wired";
  if (parameter.name === "_backward") return "backward";
  if (SIZE_SUFFIX.test(parameter.name) && buffers.includes(parameter.name.replace(SIZE_SUFFIX, "")))
    return "size";
  if (tag?.role === "inout") return "inout";
  const isPointer = parameter.isPointer || parameter.arrayLength !== undefined;
  return isPointer && !parameter.isConst && parameter.space !== "constant" ? "out" : "in";
}

function typeOf({ options, cType }: Binding): SocketType | undefined {
  const { type = "" } = options;
  return isValueType(type) || type === "ramp" || type === "curve" ? type : socketTypeOf(cType);
}

type Parts = Pick<NodeDefinition, "inputs" | "outputs"> & { bindings: Binding[] };

function readParameters({ item }: LibraryItem, tags: SocketTag[]): Parts {
  const parts: Parts = { inputs: [], outputs: [], bindings: [] };
  const buffers = item.parameters.filter(({ space }) => space === "global").map(({ name }) => name);
  for (const parameter of item.parameters) {
    const tag = tags.find(
      ({ role, name }) => name === parameter.name && role !== "lends" && role !== "takes",
    );
    const role = roleOf(parameter, tag, buffers);
    const binding: Binding = {
      name: parameter.name,
      key:
        role === "size" || role === "wired"
          ? parameter.name.replace(/_[a-z]+$/, "")
          : (tag?.options.key ?? parameter.name),
      role,
      cType: parameter.baseType ?? "",
      keyword: parameter.defaultText !== undefined,
      lanes: parameter.arrayLength?.trim() === "QB_LANES",
      buffer: parameter.space === "global",
      options: tag?.options ?? {},
    };
    parts.bindings.push(binding);
    if (!SOCKET_ROLES.includes(role)) continue;
    const type =
      typeOf(binding) ??
      fail(
        "unsupported-socket",
        `"${item.names[0]}" is not a node: no wire can carry its "${parameter.name}".`,
        {
          severity: "warning",
          location: parameter.location,
          hint: Object.hasOwn(VECTOR_ADVICE, binding.cType)
            ? `Write ${VECTOR_ADVICE[binding.cType]} in place of ${binding.cType}.`
            : `Sockets have the types ${Object.values(C_TYPES).join(", ")}.`,
        },
      );
    const socket = socketFor(binding, type, tag, parameter.defaultText);
    if (role !== "out") parts.inputs.push(socket);
    if (role !== "in") parts.outputs.push(socket);
  }
  return parts;
}

/** Adds what a stanza lends its block and takes back. These are locals, so their tags give their types. */
function readShared(parts: Parts, tags: SocketTag[], hasSlots: boolean): void {
  for (const tag of tags) {
    const { role, name, options } = tag;
    if (role !== "lends" && role !== "takes") continue;
    const { type: written = "" } = options;
    const type = isValueType(written) || written === "any" ? written : "number";
    const lanes = Object.hasOwn(options, "lanes");
    const key = options.key ?? name;
    const binding: Binding = {
      name,
      key,
      role,
      cType: type === "any" ? GENERIC_C_TYPE : C_TYPES[type],
      keyword: false,
      lanes,
      buffer: false,
      options,
    };
    parts.bindings.push(binding);
    const socket = socketFor(binding, type, tag);
    if (role === "lends") parts.outputs.push(socket);
    else parts.inputs.push(hasSlots ? { ...socket, perSlot: true } : socket);
  }
}

function readDistortion({ inputs, outputs }: Parts): NodeDefinition["distorts"] {
  const [input, output] = [inputs, outputs].map((sockets) => sockets.find(({ type }) => type === "point"));
  if (!input || !output) return undefined;
  const picture: Socket = { key: PICTURE_KEY, label: "Picture", type: "color", wireOnly: true };
  inputs.unshift({ ...picture, help: "A photo or a pattern to distort." });
  outputs.unshift({ ...picture, help: "The distorted picture." });
  return { input: input.key, output: output.key };
}

function readSlots(text: string | undefined): NodeDefinition["slots"] {
  if (!text) return undefined;
  return text.endsWith("...") ? { repeatable: text.slice(0, -3) } : { names: splitList(text) };
}

/** The node that a verse or stanza makes. Throws a `DiagnosticError` if it cannot be one. */
export function readScribbleNode(source: LibraryItem): NodeDefinition {
  const { item, file } = source;
  const [name = ""] = item.names;
  const doc = parseDocComment(item.comment);
  const socketTags = doc.tags.filter((tag) => SOCKET_ROLES.includes(tag.name)).map(parseSocketTag);
  const tags: Record<string, string> = Object.fromEntries(
    doc.tags.filter((tag) => !SOCKET_ROLES.includes(tag.name)).map((tag) => [tag.name, tag.text]),
  );
  const parts = readParameters(source, socketTags);
  const slots = readSlots(tags.slots);
  readShared(parts, socketTags, slots !== undefined);
  // C puts positionals before keywords, but users see sockets in the order of their tags.
  const tagKeys = socketTags.map(({ name, options }) => options.key ?? name);
  const rank = ({ key }: Socket): number => (tagKeys.includes(key) ? tagKeys.indexOf(key) : tagKeys.length);
  for (const sockets of [parts.inputs, parts.outputs]) sockets.sort((a, b) => rank(a) - rank(b));
  return {
    type: name,
    kind: item.kind === "stanza" ? "stanza" : "verse",
    label: doc.title ?? labelFromName(name),
    help: doc.help,
    category: tags.category ?? (file.origin === "built-in" ? undefined : "My nodes"),
    search: splitList(tags.search),
    origin: file.origin,
    distorts: "distorts" in tags ? readDistortion(parts) : undefined,
    inputs: parts.inputs,
    outputs: parts.outputs,
    slots,
    carries: tags.carries === "loop" || tags.carries === "choice" ? tags.carries : undefined,
    effect:
      "effect" in tags ||
      "barrier" in tags ||
      "work-group" in tags ||
      item.mentions.includes("barrier") ||
      "jumps" in tags ||
      item.mentions.includes("printf") ||
      parts.outputs.some((socket) => socket.whole),
    requires: splitList(tags.requires),
    code: { ...source, bindings: parts.bindings, tags },
  };
}
