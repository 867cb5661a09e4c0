import { C_TYPES, GENERIC_C_TYPE } from "../../library/c-types";
import { SIZE_SUFFIX } from "../../library/scribble-node";
import type { Binding, ScribbleCode, Socket } from "../../library/types";
import { fail } from "../../protocol/diagnostic-error";
import type { Extents } from "../flat/extents";
import { type FlatNode, inputNamed, type Port, portKey, portOf } from "../flat/flat-graph";
import { measure } from "../flat/host-values";
import type { ValueType } from "../schema";
import { slotKey } from "../shape";
import { isValueType } from "../socket-types";
import type { Body, Variable } from "./body";
import type { Buffers } from "./buffers";
import { argumentList, type Definitions } from "./definitions";
import type { Signature } from "./signature";

export interface PoemParts {
  body: Body;
  signature: Signature;
  definitions: Definitions;
  buffers: Buffers;
  extents: Extents;
}

export const codeOf = (node: FlatNode): ScribbleCode => node.definition.code as ScribbleCode;

/** The type that a node's `qb_any` stands for. */
function genericTypeOf(node: FlatNode): ValueType {
  const keys = codeOf(node)
    .bindings.filter(({ cType }) => cType === GENERIC_C_TYPE)
    .map(({ key }) => key);
  return ([...node.inputs, ...node.outputs].find(({ key }) => keys.includes(key))?.type ??
    "number") as ValueType;
}

/** Writes the call for one node, and keeps the variable of each wire. */
export class CallWriter {
  private readonly variables = new Map<string, Variable>();

  constructor(private readonly parts: PoemParts) {}

  bind(port: Port, variable: Variable): void {
    this.variables.set(portKey(port), variable);
  }

  variableOf(port: Port): Variable | undefined {
    return this.variables.get(portKey(port));
  }

  cTypeOf(socket: Socket, node: FlatNode): string {
    const cType = C_TYPES[socket.type as ValueType];
    this.parts.definitions.useKey(cType, node.origin);
    return cType;
  }

  /** The expression for an input, in the current lane. */
  input(node: FlatNode, socket: Socket): string {
    const { body, signature, extents } = this.parts;
    if (socket.options) return String(extents.values.baked(node, socket.key));
    if (isValueType(socket.type)) this.cTypeOf(socket, node);
    const port = node.wires.get(socket.key);
    if (!port || port.socket.host) return signature.value(extents.values.ofInput(node, socket), node.origin);
    const variable =
      this.variableOf(port) ??
      fail("out-of-reach", `${node.label} cannot read ${port.node.label} from where it is.`, {
        node: node.origin,
        socket: socket.key,
      });
    return body.read(variable);
  }

  private bufferPort(node: FlatNode, key: string): Port {
    if (node.outputs.some((output) => output.key === key && output.whole)) return portOf(node, key);
    const { label } = inputNamed(node, key);
    return (
      node.wires.get(key) ??
      fail("unwired", `${node.label} needs a wire into "${label}".`, { node: node.origin, socket: key })
    );
  }

  /** An array of an input's value in each lane. An `inout` one is a copy, which becomes the output. */
  private laneInput(node: FlatNode, binding: Binding, cType: string): string {
    const { body } = this.parts;
    const port = node.wires.get(binding.key);
    const wired = port && this.variableOf(port);
    if (binding.role === "in" && wired?.lane && wired.cType === cType) return body.readArray(wired);
    body.enterLanes();
    const copy = body.declare(
      `${node.label} ${binding.key}`,
      cType,
      this.input(node, inputNamed(node, binding.key)),
    );
    if (binding.role === "inout") this.bind(portOf(node, binding.key), copy);
    return body.readArray(copy);
  }

  private slotValues(node: FlatNode, { key }: Binding): string {
    const { signature, extents } = this.parts;
    const components = node.slots.flatMap(
      ({ id }) => extents.values.ofInput(node, inputNamed(node, slotKey(id, key))).components,
    );
    return signature.value(
      { key: `${node.valueId}/${key}`, label: `${node.label} ${key}`, type: "curve", components },
      node.origin,
    );
  }

  private argument(node: FlatNode, binding: Binding, cType: string): string {
    const { body, signature, buffers } = this.parts;
    const { name, key, role, options } = binding;
    const label = `${node.label} ${key}`;
    if (role === "backward") return String(node.backward === true);
    if (role === "wired") return String(node.wires.has(key));
    if (role === "slot-count") return String(node.slots.length);
    if (role === "local")
      return signature.localArray(name, cType, Number.parseInt(options.length ?? "", 10) || 1, node.origin);
    if (role === "size" || binding.buffer) {
      const buffer = buffers.of(this.bufferPort(node, key));
      const bufferLabel = `${buffer.port.node.label} ${buffer.port.socket.key}`;
      if (binding.buffer) return signature.buffer(buffer.name, bufferLabel, cType, role !== "in");
      const dimension = SIZE_SUFFIX.exec(name)?.[1] as string;
      return signature.size(measure(buffer.extent, dimension), `${bufferLabel} ${dimension}`);
    }
    if (role === "in")
      return "each" in options ? this.slotValues(node, binding) : this.input(node, inputNamed(node, key));
    const initial = role === "inout" ? this.input(node, inputNamed(node, key)) : undefined;
    const output = binding.lanes ? body.declareArray(label, cType) : body.declare(label, cType, initial);
    this.bind(portOf(node, key), output);
    return binding.lanes ? output.name : `&${body.read(output)}`;
  }

  /** Declares a node's outputs, in or outside a lane loop, and returns its call as far as the arguments. */
  call(node: FlatNode, inLanes: boolean): string {
    const { body, definitions } = this.parts;
    const code = codeOf(node);
    const type = genericTypeOf(node);
    const name = definitions.use(code, type, node.origin);
    const cTypeOf = ({ cType }: Binding): string => (cType === GENERIC_C_TYPE ? C_TYPES[type] : cType);
    const parameters = code.bindings.filter(({ role }) => role !== "lends" && role !== "takes");
    const arrays = parameters.map((binding) =>
      binding.lanes && binding.role !== "out" ? this.laneInput(node, binding, cTypeOf(binding)) : undefined,
    );
    if (inLanes) body.enterLanes();
    else body.leaveLanes();
    const positionals: string[] = [];
    const keywords: string[] = [];
    for (const [index, binding] of parameters.entries()) {
      const text = arrays[index] ?? this.argument(node, binding, cTypeOf(binding));
      if (binding.keyword) keywords.push(`${binding.name} = ${text};`);
      else positionals.push(text);
    }
    return `${code.item.kind === "stanza" ? "@SCALL" : "@VCALL"} ${name}(${argumentList(positionals, keywords)})`;
  }
}
