import { FIELDS } from "../../library/c-types";
import { type Formula, parseFormula } from "../../library/formula";
import { toLinear } from "../../library/srgb";
import type { Socket } from "../../library/types";
import { type Expression, isOperation, operate, product } from "../../plan/expression";
import { fail } from "../../protocol/diagnostic-error";
import { valueAt } from "../keyframes";
import { DEFAULT_TIMELINE, type GraphDocument, type SocketType, type Value } from "../schema";
import { canConvert, MAX_CURVE_POINTS, MAX_RAMP_STOPS, TYPE_PHRASES } from "../socket-types";
import { type Extent, type FlatNode, inputNamed, type Port } from "./flat-graph";

/** A value known before the run, as the numbers that a kernel gets. */
export interface HostValue {
  /** The same for every use of one value. */
  key: string;
  /** What to call it in code. */
  label: string;
  type: SocketType;
  components: Expression[];
}

export interface Moment {
  frame: number;
  pointer?: { x: number; y: number; pressed: boolean };
}

export interface ValueOptions extends Moment {
  timeline: GraphDocument["timeline"];
  /** Only controls and what changes with time stay parameters. The rest become numbers. */
  bake: boolean;
}

const linearColor = (color: number[]): number[] =>
  color.map((channel, index) => (index < 3 ? toLinear(channel) : channel));

/** Entries sorted by their first number, after their count, with the last repeated to fill the table. */
function table(
  numbers: number[],
  stride: number,
  capacity: number,
  convert: (entry: number[]) => number[],
): number[] {
  const count = Math.min(numbers.length / stride, capacity);
  const entries = Array.from({ length: count }, (_, index) =>
    numbers.slice(index * stride, (index + 1) * stride),
  );
  entries.sort(([a = 0], [b = 0]) => a - b);
  return [
    count,
    ...Array.from({ length: capacity }, (_, index) =>
      convert(entries[Math.min(index, count - 1)] ?? []),
    ).flat(),
  ];
}

/** A value as the numbers that a kernel gets. */
export function numbersOf(value: Value, type: SocketType): number[] {
  if (!Array.isArray(value))
    return [type === "integer" ? Math.max(-(2 ** 31), Math.min(Number(value), 2 ** 31 - 1)) : Number(value)];
  if (type === "ramp")
    return table(value, 5, MAX_RAMP_STOPS, ([position = 0, ...color]) => [position, ...linearColor(color)]);
  if (type === "curve") return table(value, 2, MAX_CURVE_POINTS, (point) => point);
  return type === "color" ? linearColor(value) : value;
}

/** A formula as an expression of the plan, for sizes. */
export function sizeExpression(
  text: string,
  node: FlatNode,
  variable: (name: string) => Expression,
): Expression {
  const refuse = (reason: string): never =>
    fail("bad-formula", `${node.label}: ${reason}`, { node: node.origin });
  const convert = (formula: Formula): Expression => {
    if (formula.kind === "number") return formula.value;
    if (formula.kind === "variable") return variable(formula.name);
    const operands = formula.operands.map(convert);
    if (formula.name === ">") return operate("<", ...operands.reverse());
    return isOperation(formula.name)
      ? operate(formula.name, ...operands)
      : refuse(`a size cannot use ${formula.name}.`);
  };
  const parsed = parseFormula(text);
  return "error" in parsed ? refuse(parsed.error) : convert(parsed.formula);
}

/** One of `width`, `height`, `depth` and `count` of an extent. */
export function measure(extent: Extent, dimension: string): Expression {
  return dimension === "count"
    ? product(extent)
    : (extent[["width", "height", "depth"].indexOf(dimension)] ?? 1);
}

/** The parameters that the engine fills in while it runs. */
export const passParameter = (passes: FlatNode): string => `${passes.id}/pass`;
export const lengthParameter = (length: FlatNode): string => `${length.id}/length`;

/** Works out sliders, controls, time and sizes, and collects the parameters that they need. */
export class HostValues {
  readonly parameters: Record<string, number> = {};

  constructor(
    private readonly options: ValueOptions,
    /** The extent of an output; without one, of the canvas. */
    private readonly extentOf: (port: Port | undefined) => Extent,
  ) {}

  parameter(name: string, value: number): string {
    this.parameters[name] = value;
    return name;
  }

  private live(key: string, label: string, type: SocketType, numbers: number[]): HostValue {
    const suffix = (index: number): string =>
      numbers.length > 1 ? `.${FIELDS[type]?.[index] ?? index}` : "";
    return {
      key,
      label,
      type,
      components: numbers.map((value, index) => this.parameter(key + suffix(index), value)),
    };
  }

  /** The node and input that hold an input's value, past any controls wired in. */
  private holder(node: FlatNode, socket: Socket): Port {
    const source = node.wires.get(socket.key)?.node;
    return source?.definition.type === "@control"
      ? this.holder(source, inputNamed(source, "value"))
      : { node, socket };
  }

  /** For what is written into code or read by the host: menus, formulas, file names. */
  baked(node: FlatNode, key: string): Value {
    const socket = inputNamed(node, key);
    const holder = this.holder(node, socket);
    const value = valueAt(holder.node.source, holder.socket, this.options.frame);
    return socket.options
      ? Math.max(0, Math.min(Math.round(Number(value)) || 0, socket.options.length - 1))
      : value;
  }

  ofInput(node: FlatNode, socket: Socket): HostValue {
    const port = node.wires.get(socket.key);
    // A group can pass a wire straight through, unchecked, and a kernel trusts a table to have its type's length.
    if (port && !canConvert(port.socket.type, socket.type))
      fail("type-mismatch", `${node.label}'s "${socket.label}" takes ${TYPE_PHRASES[socket.type]}.`, {
        node: node.origin,
      });
    if (port) return this.ofPort(port);
    const { type } = socket;
    const given = node.given?.[socket.key];
    if (given !== undefined)
      return { key: JSON.stringify(given), label: `source ${socket.key}`, type, components: [given] };
    const numbers = numbersOf(valueAt(node.source, socket, this.options.frame), type);
    const isControl = node.definition.type === "@control";
    const label = isControl ? node.label : `${node.label} ${socket.key}`;
    // A control inside a group, or one that stands for a group's slider, has a path for an id.
    if (isControl && !node.valueId.includes("/"))
      return this.live(`control/${node.valueId}`, label, type, numbers);
    const key = `${node.valueId}/${socket.key}`;
    const isFixed = this.options.bake && !node.source.keyframes?.[socket.key];
    return isFixed ? { key, label, type, components: numbers } : this.live(key, label, type, numbers);
  }

  scalar(node: FlatNode, key: string): Expression {
    return this.ofInput(node, inputNamed(node, key)).components[0] ?? 0;
  }

  ofPort({ node, socket }: Port): HostValue {
    const { type, key } = socket;
    const label = `${node.label} ${key}`;
    const computed = (value: Expression): HostValue => ({
      key: `${node.valueId}/${key}`,
      label,
      type,
      components: [value],
    });
    const { frame, pointer, timeline = DEFAULT_TIMELINE } = this.options;
    switch (node.definition.type) {
      case "@control":
        return this.ofInput(node, inputNamed(node, "value"));
      case "@time": {
        const now = this.parameter("frame", frame);
        const loops = operate("/", now, timeline.frameCount);
        if (key === "phase") return computed(operate("-", loops, operate("floor", loops)));
        return computed(
          key === "frame" ? operate("floor", now) : operate("/", now, timeline.framesPerSecond),
        );
      }
      case "@pointer":
        return key === "pressed"
          ? this.live("pointer.pressed", label, type, [Number(pointer?.pressed ?? false)])
          : this.live("pointer", label, type, [pointer?.x ?? 0, pointer?.y ?? 0]);
      case "@size":
        return {
          ...computed(measure(this.extentOf(node.wires.get("items")), key)),
          label: `${node.wires.get("items")?.node.label ?? "canvas"} ${key}`,
        };
      case "@calculate":
        return computed(
          sizeExpression(String(this.baked(node, "formula")), node, (name) => this.scalar(node, name)),
        );
      case "@passes":
        return computed(passParameter(node));
      case "@length":
        return computed(lengthParameter(node));
      default:
        return fail("not-known-early", `${node.label}'s "${socket.label}" is not known before the run.`, {
          node: node.origin,
        });
    }
  }
}
