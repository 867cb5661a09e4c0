import { expect } from "vitest";
import { checkDocument } from "../../checks/check-document";
import { childrenOf, poemOf } from "../../checks/structure";
import { newDocument } from "../../file/new-document";
import type { GraphDocument, GraphNode, SocketRef } from "../../schema";
import { type AddOptions, addNode } from "../add";
import { connect } from "../connect";
import { type EditResult, scopeOf, type Target } from "../edit";
import { layoutOf } from "../layout";
import { overlaps } from "../obstacles";
import { library } from "./library";

/** `node.socket` */
export function ref(text: string): SocketRef {
  const [node, ...socket] = text.split(".");
  return { node: node!, socket: socket.join(".") };
}

type Sketch = Partial<Omit<GraphNode, "wires">> & { type: string; wires?: Record<string, string> };

/** A document from nodes without places, whose wires are written as `node.socket`. */
export function sketch(nodes: Record<string, Sketch>): GraphDocument {
  const entries = Object.entries(nodes).map(([id, { wires, ...node }], index) => {
    const wired = wires && {
      wires: Object.fromEntries(Object.entries(wires).map(([key, from]) => [key, ref(from)])),
    };
    return [id, { x: 0, y: 400 * index, ...node, ...wired }];
  });
  return { ...newDocument(), nodes: Object.fromEntries(entries) };
}

type Edit<Rest extends unknown[]> = (target: Target, ...rest: Rest) => EditResult;

/** Applies edits in turn, and expects each to leave the document without errors. */
export class Editor {
  readonly library = library;
  group?: string;
  notices: string[] = [];

  constructor(public document = newDocument()) {}

  get target(): Target {
    return { library, document: this.document, group: this.group };
  }

  get scope() {
    return scopeOf(this.target);
  }

  get errors() {
    return checkDocument(this.scope.library, this.document).filter(({ severity }) => severity === "error");
  }

  /** The ids in each poem. */
  get poems() {
    const { scope } = this;
    return Object.keys(scope.nodes)
      .filter((id) => poemOf(scope, id) === id)
      .map((id) => childrenOf(scope, id));
  }

  get overlapping() {
    const { scope } = this;
    const boxes = [...layoutOf(scope)];
    return boxes.flatMap(([a, one], index) =>
      boxes
        .slice(index + 1)
        .filter(([b, other]) => scope.nodes[a]!.parent === scope.nodes[b]!.parent && overlaps(one, other))
        .map(([b]) => [a, b]),
    );
  }

  node(id: string) {
    return this.scope.nodes[id]!;
  }

  /** What feeds an input, as `node.socket`. */
  source(input: string) {
    const from = this.node(ref(input).node).wires?.[ref(input).socket];
    return from && `${from.node}.${from.socket}`;
  }

  apply<Rest extends unknown[]>(edit: Edit<Rest>, ...rest: Rest) {
    const result = edit(this.target, ...rest);
    if (!result.ok) throw new Error(`Refused: ${result.reason}`);
    this.document = result.document;
    this.notices = result.notices;
    expect(this.errors).toEqual([]);
    return result.created;
  }

  refusal<Rest extends unknown[]>(edit: Edit<Rest>, ...rest: Rest) {
    const result = edit(this.target, ...rest);
    return result.ok ? undefined : result.reason;
  }

  add(type: string, options?: AddOptions) {
    return this.apply(addNode, type, options)[0]!;
  }

  wire(from: string, to: string) {
    this.apply(connect, ref(from), ref(to));
  }
}

/** Noise → Tint → Invert in one poem, shown in a viewer. */
export function chain() {
  const editor = new Editor();
  editor.add("noise");
  for (const [type, from] of [
    ["tint", "noise.value"],
    ["invert", "tint.color"],
    ["@viewer", "invert.result"],
  ] as const) {
    editor.add(type, { connect: { ...ref(from), side: "output" } });
  }
  return editor;
}
