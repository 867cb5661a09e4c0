import equal from "fast-deep-equal";
import { FIELDS } from "../../library/c-types";
import { type Formula, parseFormula } from "../../library/formula";
import { toLinear } from "../../library/srgb";
import type { Socket } from "../../library/types";
import {
  type Expression,
  evaluateIfKnown,
  isOperation,
  operate,
  type Parameters,
  product,
} from "../../plan/expression";
import { fail } from "../../protocol/diagnostic-error";
import { valueAt } from "../keyframes";
import { DEFAULT_TIMELINE, type GraphDocument, type GraphNode, type SocketType, type Value } from "../schema";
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

/** All that may differ between two runs of one plan. */
export interface Circumstances extends Moment {
  /** For a preview: the picture's size on screen. */
  display?: { width: number; height: number };
  /** By `valueId`: the nodes whose values are no longer those that were planned with. */
  changed?: ReadonlyMap<string, GraphNode["values"]>;
}

/** How a part of the plan follows from its circumstances. */
export type Recipe<Result> = (now: Circumstances) => Result;

function valueIn({ changed, frame }: Circumstances, { node, socket }: Port): Value {
  const source = changed?.has(node.valueId)
    ? { ...node.source, values: changed.get(node.valueId) }
    : node.source;
  return valueAt(source, socket, frame);
}

export interface ValueOptions extends Circumstances {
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
  /** By the first of the parameters that each gives. */
  private readonly recipes = new Map<string, { names: string[]; numbers: Recipe<number[]> }>();
  /** Whether each thing that was written into the plan, and is no parameter of it, still holds. */
  private readonly assumptions: ((now: Circumstances, parameters: Parameters) => boolean)[] = [];

  constructor(
    private readonly options: ValueOptions,
    /** The extent of an output; without one, of the canvas. */
    private readonly extentOf: (port: Port | undefined) => Extent,
  ) {}

  parameter(name: string, value: number | Recipe<number>): string {
    this.live(name, name, "number", (now) => [typeof value === "number" ? value : value(now)]);
    return name;
  }

  /** The parameters in other circumstances, or nothing if those need another plan. */
  parametersIn(now: Circumstances): Parameters | undefined {
    const parameters: Record<string, number> = {};
    for (const { names, numbers } of this.recipes.values()) {
      for (const [index, number] of numbers(now).entries()) parameters[names[index] as string] = number;
    }
    return this.assumptions.every((holds) => holds(now, parameters)) ? parameters : undefined;
  }

  /** For what shapes the plan itself. Nothing where it needs a length that the device has yet to compute. */
  settled(expression: Expression): number | undefined {
    const value = evaluateIfKnown(expression, this.parameters);
    this.assumptions.push((_, parameters) => Object.is(evaluateIfKnown(expression, parameters), value));
    return value;
  }

  private live(key: string, label: string, type: SocketType, numbers: Recipe<number[]>): HostValue {
    const names = numbers(this.options).map((number, index, { length }) => {
      const name = length > 1 ? `${key}.${FIELDS[type]?.[index] ?? index}` : key;
      this.parameters[name] = number;
      return name;
    });
    this.recipes.set(names[0] as string, { names, numbers });
    return { key, label, type, components: names };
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
    const value = valueIn(this.options, holder);
    this.assumptions.push((now) => equal(valueIn(now, holder), value));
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
    const numbers: Recipe<number[]> = (now) => numbersOf(valueIn(now, { node, socket }), type);
    const isControl = node.definition.type === "@control";
    const label = isControl ? node.label : `${node.label} ${socket.key}`;
    // A control inside a group, or one that stands for a group's slider, has a path for an id.
    if (isControl && !node.valueId.includes("/"))
      return this.live(`control/${node.valueId}`, label, type, numbers);
    const key = `${node.valueId}/${socket.key}`;
    const isFixed = this.options.bake && !node.source.keyframes?.[socket.key];
    return isFixed
      ? { key, label, type, components: numbers(this.options) }
      : this.live(key, label, type, numbers);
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
    const { timeline = DEFAULT_TIMELINE } = this.options;
    switch (node.definition.type) {
      case "@control":
        return this.ofInput(node, inputNamed(node, "value"));
      case "@time": {
        const now = this.parameter("frame", ({ frame }) => frame);
        const loops = operate("/", now, timeline.frameCount);
        if (key === "phase") return computed(operate("-", loops, operate("floor", loops)));
        return computed(
          key === "frame" ? operate("floor", now) : operate("/", now, timeline.framesPerSecond),
        );
      }
      case "@pointer":
        return key === "pressed"
          ? this.live("pointer.pressed", label, type, ({ pointer }) => [Number(pointer?.pressed ?? false)])
          : this.live("pointer", label, type, ({ pointer }) => [pointer?.x ?? 0, pointer?.y ?? 0]);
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
