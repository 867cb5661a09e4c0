import { splitArguments } from "../../library/doc-comment";
import { DOMAIN_INPUTS } from "../../library/host-nodes";
import { SIZE_SUFFIX } from "../../library/scribble-node";
import type { Binding } from "../../library/types";
import { type Expression, operate, rounded } from "../../plan/expression";
import { fail } from "../../protocol/diagnostic-error";
import { isPerItem } from "../checks/structure";
import { importedBinding, unwiredExtent } from "../imported/buffers";
import { kernelIn } from "../imported/nodes";
import { currentKey, domainKind } from "../shape";
import { type Extent, type FlatGraph, type FlatNode, type Port, poemOf } from "./flat-graph";
import { HostValues, measure, type Recipe, sizeExpression, type ValueOptions } from "./host-values";

export const SIDES = ["width", "height"] as const;

export const sameExtent = (a: Extent, b: Extent): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The binding behind an output that is a buffer. */
export function bufferBinding({ node, socket }: Port): Binding | undefined {
  return (
    importedBinding(node, socket.key) ??
    node.definition.code?.bindings.find(
      ({ key, buffer, role }) => buffer && role !== "in" && key === socket.key,
    )
  );
}

/** The parameters that hold the size of a photo or a table. */
export function sourceExtent(node: FlatNode): string[] {
  return (node.definition.type === "@photo" ? SIDES : ["count"]).map((name) => `${node.id}/${name}`);
}

/** Whole numbers. A list may be empty; a picture always has a pixel to clamp to. */
function toExtent(sizes: Expression[]): Extent {
  return sizes.map((size) => operate("max", sizes.length > 1 ? 1 : 0, rounded(size)));
}

/** Works out how many items each poem runs over and each buffer holds. */
export class Extents {
  readonly values: HostValues;
  readonly canvas: Extent;
  private readonly domains = new Map<FlatNode, Extent | "in progress">();
  /** For each poem, what it reads from outside, those read by item first. */
  private readonly inputs = new Map<FlatNode, Port[]>();

  constructor(size: Recipe<{ width: number; height: number }>, options: ValueOptions) {
    this.values = new HostValues(options, (port) => (port ? this.of(port) : this.canvas));
    this.canvas = SIDES.map((side) => this.values.parameter(side, (now) => size(now)[side]));
  }

  /** Notes what each poem reads as the graph is now, so that later rewiring changes no domain. */
  noteInputs(graph: FlatGraph): void {
    for (const whole of [false, true]) {
      for (const node of graph.nodes) {
        const poem = poemOf(node);
        if (!poem || domainKind(poem.source) !== "input") continue;
        const ports = this.inputs.getOrInsert(poem, []);
        for (const socket of node.inputs) {
          const port = node.wires.get(socket.key);
          if (port && !port.socket.host && Boolean(socket.whole) === whole && poemOf(port.node) !== poem)
            ports.push(port);
        }
      }
    }
  }

  /** The input whose size a poem takes. */
  domainSource(poem: FlatNode): Port | undefined {
    const ports = poem.follows ? [poem.follows] : (this.inputs.get(poem) ?? []);
    return ports.find((port) => this.of(port).length > 0) ?? ports[0];
  }

  domainOf(poem: FlatNode): Extent {
    const known = poem.extent ?? this.domains.get(poem);
    if (known === "in progress")
      fail("cycle", `The size of ${poem.label} depends on itself.`, { node: poem.origin });
    if (known) return known;
    this.domains.set(poem, "in progress");
    const kind = domainKind(poem.source);
    const source = this.domainSource(poem);
    const chosen = kind !== "canvas" && kind !== "input";
    const own = chosen
      ? toExtent(DOMAIN_INPUTS[kind].map((key) => this.values.scalar(poem, key)))
      : this.canvas;
    const domain = source ? this.of(source) : own;
    this.domains.set(poem, domain);
    return domain;
  }

  /** The extent that an output has as a buffer. */
  of(port: Port): Extent {
    const { node, socket } = port;
    if (socket.host) return [];
    if (isPerItem(port.socket)) return this.domainAround(node);
    const binding = bufferBinding(port);
    if (binding) return this.written(node, binding);
    if (node.definition.type === "@photo" || node.definition.type === "@table") return sourceExtent(node);
    const startKey = node.inputs.find(({ key }) => key === socket.key || currentKey(key) === socket.key)?.key;
    const start = node.wires.get(startKey ?? "start");
    return start && !start.socket.host ? this.of(start) : this.canvas;
  }

  private domainAround(node: FlatNode): Extent {
    return this.domainOf(
      poemOf(node) ?? fail("outside-poem", `${node.label} must be in a poem.`, { node: node.origin }),
    );
  }

  private written(node: FlatNode, binding: Binding): Extent {
    const { key, role, options } = binding;
    const before = role === "inout" ? node.wires.get(key) : undefined;
    if (before && !before.socket.host) return this.of(before);
    if (kernelIn(node.source)) return unwiredExtent(node, key, this);
    const { size = "domain" } = options;
    const named = (name: string): Extent | undefined => {
      if (name === "domain") return this.domainAround(node);
      if (name === "canvas") return this.canvas;
      const bindings = node.definition.code?.bindings ?? [];
      const earlier = bindings.slice(0, bindings.indexOf(binding)).find((other) => other.key === name);
      if (earlier?.role === "inout") return this.written(node, earlier);
      const port = node.wires.get(name);
      return name === "single" ? [] : port && this.of(port);
    };
    const variable = (name: string): Expression => {
      if (node.inputs.some((input) => input.key === name)) return this.values.scalar(node, name);
      const extent =
        named(name.replace(SIZE_SUFFIX, "")) ??
        fail("unknown-size", `${node.label} needs "${name}" for its size, but nothing wired in gives it.`, {
          node: node.origin,
        });
      return measure(extent, SIZE_SUFFIX.exec(name)?.[1] ?? "count");
    };
    const isBuffer = node.inputs.some((input) => input.key === size && input.whole);
    const whole = isBuffer || !node.wires.has(size) ? named(size) : undefined;
    return whole ?? toExtent(splitArguments(size).map((text) => sizeExpression(text, node, variable)));
  }
}
