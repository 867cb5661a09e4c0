import { DOMAINS } from "../../library/host-nodes";
import type { Library, NodeDefinition, Socket } from "../../library/types";
import { bypassSource } from "../checks/bypass";
import { type Wire, wiresOf } from "../checks/structure";
import { DOCUMENT_LIMITS } from "../file/limits";
import type { GraphDocument, GraphNode, Nodes, SocketRef } from "../schema";
import { inputOf, outputOf, type Scope, shapeOf, slotKey } from "../shape";
import { isValueType } from "../socket-types";
import { conversionSteps } from "./conversions";
import { checkNodeCount, FlatGraph, type FlatNode, type Port } from "./flat-graph";

/** The document, or one use of a group. */
interface Instance {
  scope: Scope;
  /** Goes before its nodes' ids. */
  prefix: string;
  order: readonly number[];
  /** The group node, and where its loose nodes go. */
  outer?: { instance: Instance; id: string; parent?: string; slot?: string };
  groups: Map<string, Instance>;
}

/** What feeds an input: an output, or whatever the frames around the reader lend under a key. */
type Source = SocketRef | { implicit: string } | undefined;

/** The control that stands for an unwired input of the group node at `path`. Its own input is `value`. */
export const sliderId = (path: string, key: string): string => `${path}/+${key}`;

const UNKNOWN: NodeDefinition = {
  type: "",
  kind: "host",
  label: "",
  help: "",
  search: [],
  origin: "document",
  inputs: [],
  outputs: [],
};

/** Writes groups out in place, leaves out bypassed nodes, and makes implicit inputs into wires. */
class Inliner {
  /** By path. */
  readonly nodes: Nodes = {};
  readonly details = new Map<string, Pick<FlatNode, "origin" | "order">>();
  private readonly placed: { instance: Instance; id: string }[] = [];
  /** Groups that hold only groups multiply without adding a node. */
  private groupCount = 0;
  readonly root: Instance;

  constructor(
    private readonly library: Library,
    document: GraphDocument,
  ) {
    this.root = { scope: { library, nodes: document.nodes }, prefix: "", order: [], groups: new Map() };
    this.place(this.root, []);
    for (const { instance, id } of this.placed) this.wire(instance, id);
  }

  private put(path: string, node: GraphNode, origin: string, order: readonly number[] = []): string {
    this.nodes[path] = node;
    checkNodeCount(this.details.set(path, { origin, order }).size);
    return path;
  }

  private place(instance: Instance, openTypes: readonly string[]): void {
    const { scope, prefix, outer } = instance;
    const isBypassed = (node: GraphNode | undefined): boolean =>
      node !== undefined && (node.bypassed === true || isBypassed(scope.nodes[node.parent ?? ""]));
    for (const [id, node] of Object.entries(scope.nodes)) {
      if (isBypassed(node) || node.type === "@group-input" || node.type === "@group-output") continue;
      const { kind, group } = this.library.definitions.get(node.type) ?? UNKNOWN;
      const joinsFrame = kind === "verse" || kind === "stanza" || kind === "group";
      const loose = joinsFrame
        ? { parent: outer?.parent, slot: outer?.slot }
        : { parent: this.outsidePoems(outer?.parent) };
      const where = node.parent === undefined ? loose : { parent: prefix + node.parent, slot: node.slot };
      const order = [...instance.order, node.order ?? 0];
      if (group && !openTypes.includes(node.type) && openTypes.length < DOCUMENT_LIMITS.nesting) {
        checkNodeCount(++this.groupCount);
        const inner: Instance = {
          scope: { library: this.library, nodes: group.nodes, group },
          prefix: `${prefix}${id}/`,
          order,
          outer: { instance, id, ...where },
          groups: new Map(),
        };
        instance.groups.set(id, inner);
      } else {
        this.put(prefix + id, { ...node, slot: undefined, ...where, wires: {} }, prefix + id, order);
        this.placed.push({ instance, id });
      }
    }
    for (const [id, inner] of instance.groups)
      this.place(inner, [...openTypes, (scope.nodes[id] as GraphNode).type]);
  }

  /** The Passes frame around a place, if any: a group's own poems and host nodes go there. */
  private outsidePoems(path: string | undefined): string | undefined {
    const node = this.nodes[path ?? ""];
    return !node || node.type === "@passes" ? path : this.outsidePoems(node.parent);
  }

  resolve(start: Instance, ref: SocketRef | undefined): Source {
    let instance = start;
    let at = ref;
    let source: Source;
    /** The group inputs on the way. A long chain of groups that pass a value through would overflow the stack. */
    const entered: [Instance, string][] = [];
    // Counted, since a faulty document may wire such groups, or bypassed nodes, in a ring.
    for (let hops = 0; at && !source; hops++) {
      checkNodeCount(hops);
      const node = instance.scope.nodes[at.node];
      const inner = instance.groups.get(at.node);
      if (node?.bypassed) at = bypassSource(instance.scope, at.node, at.socket);
      else if (node?.type === "@group-input") {
        const { outer } = instance;
        if (!outer) break;
        entered.push([instance, at.socket]);
        instance = outer.instance;
        at = instance.scope.nodes[outer.id]?.wires?.[at.socket];
      } else if (!inner) source = { node: instance.prefix + at.node, socket: at.socket };
      else {
        at = Object.values(inner.scope.nodes).find(({ type }) => type === "@group-output")?.wires?.[
          at.socket
        ];
        instance = inner;
      }
    }
    return entered.reduceRight<Source>((fed, [group, key]) => this.groupInput(group, key, fed), source);
  }

  /** Generic nodes in a group must see the type that it declares, so a wire is converted on the way in. */
  private convert(
    instance: Instance,
    socket: Socket,
    from: Socket,
    source: SocketRef,
    origin: string,
  ): SocketRef {
    const { scope, prefix, outer } = instance;
    const steps = socket.host ? [] : conversionSteps(from.type, socket.type);
    const isGenericReader = ({ from: { node, socket: key }, to }: Wire): boolean =>
      key === socket.key &&
      scope.nodes[node]?.type === "@group-input" &&
      inputOf(scope, to)?.generic === true;
    if (steps.length === 0 || !wiresOf(scope).some(isGenericReader)) return source;
    const outside = this.outsidePoems(outer?.parent);
    const needsPoem = socket.whole || outer?.parent === outside;
    const poem: GraphNode = {
      type: "@poem",
      x: 0,
      y: 0,
      parent: outside,
      values: { domain: DOMAINS.indexOf(from.host ? "once" : "input") },
    };
    const place = needsPoem
      ? { parent: this.put(`${prefix}+${socket.key}`, poem, origin) }
      : { parent: outer?.parent, slot: outer?.slot };
    return steps.reduce(
      (value, type) => ({
        node: this.put(
          `${prefix}+${socket.key}+${type}`,
          { type, x: 0, y: 0, ...place, wires: { value } },
          origin,
        ),
        socket: "result",
      }),
      source,
    );
  }

  private groupInput(instance: Instance, key: string, source: Source): Source {
    const { outer } = instance;
    const socket = outer && inputOf(outer.instance.scope, { node: outer.id, socket: key });
    if (!socket) return undefined;
    const { scope } = outer.instance;
    const { values, keyframes, wires } = scope.nodes[outer.id] as GraphNode;
    const origin = outer.instance.prefix + outer.id;
    const from = wires?.[key] && outputOf(scope, wires[key]);
    if (source)
      return from && "node" in source ? this.convert(instance, socket, from, source, origin) : source;
    if (socket.whole) return undefined;
    const value = values?.[key];
    const frames = keyframes?.[key];
    if (socket.implicit && value === undefined && !frames) return { implicit: socket.implicit };
    const constant: GraphNode = {
      type: "@control",
      label: socket.label,
      x: 0,
      y: 0,
      sockets: [socket],
      values: value === undefined ? {} : { value },
      keyframes: frames && { value: frames },
    };
    return { node: this.put(sliderId(origin, key), constant, origin), socket: "value" };
  }

  private wire(instance: Instance, id: string): void {
    const path = instance.prefix + id;
    const node = instance.scope.nodes[id] as GraphNode;
    const wires = (this.nodes[path] as GraphNode).wires as Record<string, SocketRef>;
    for (const socket of shapeOf(instance.scope, id).inputs) {
      const isSet = node.values?.[socket.key] !== undefined || node.keyframes?.[socket.key] !== undefined;
      const source =
        this.resolve(instance, node.wires?.[socket.key]) ??
        (socket.implicit && !isSet ? { implicit: socket.implicit } : undefined);
      const ref = source && "implicit" in source ? this.lent(path, socket, source.implicit) : source;
      if (ref) wires[socket.key] = ref;
    }
  }

  /** `name` is a lent key such as `position`, or one coordinate of it such as `position.x`. */
  private lent(reader: string, socket: Socket, name: string): SocketRef | undefined {
    const [key = "", part] = name.split(".");
    const node = this.nodes[reader] as GraphNode;
    const place = socket.inner
      ? { parent: reader, slot: socket.slot }
      : { parent: node.parent, slot: node.slot };
    for (let path = place.parent; path !== undefined; path = this.nodes[path]?.parent) {
      const outputs = this.library.definitions.get(this.nodes[path]?.type ?? "")?.outputs ?? [];
      if (!outputs.some((output) => output.inner && output.key === key)) continue;
      const point = { node: path, socket: key };
      if (!part) return point;
      const parts: GraphNode = { type: "point_parts", x: 0, y: 0, ...place, wires: { point } };
      const id = `${reader}+${slotKey(place.slot ?? "", key)}`;
      return { node: this.put(id, parts, this.details.get(reader)?.origin ?? reader), socket: part };
    }
    return undefined;
  }
}

/** `probed` is the output that `probe`, whose `node` is a path, stands for. */
export function inlineGroups(
  library: Library,
  document: GraphDocument,
  probe?: SocketRef,
): { graph: FlatGraph; probed?: Port } {
  const inliner = new Inliner(library, document);
  const path = probe?.node.split("/") ?? [];
  const probedId = path.pop();
  const probedInstance = path.reduce<Instance | undefined>(
    (instance, id) => instance?.groups.get(id),
    inliner.root,
  );
  const probed =
    probe &&
    probedId &&
    probedInstance &&
    inliner.resolve(probedInstance, { node: probedId, socket: probe.socket });

  const scope: Scope = { library, nodes: inliner.nodes };
  const graph = new FlatGraph(library);
  const byPath = new Map<string, FlatNode>();
  for (const [id, details] of inliner.details) {
    const shape = shapeOf(scope, id);
    const source = scope.nodes[id] as GraphNode;
    const definition = shape.definition ?? UNKNOWN;
    byPath.set(
      id,
      graph.insert({
        ...shape,
        ...details,
        id,
        valueId: id,
        definition,
        source,
        slot: source.slot,
        wires: new Map(),
      }),
    );
  }
  const find = (ref: SocketRef): Port | undefined => {
    const socket = outputOf(scope, ref);
    return socket && { node: byPath.get(ref.node) as FlatNode, socket };
  };
  for (const node of graph.nodes) {
    node.parent = byPath.get(node.source.parent ?? "");
    for (const [key, ref] of Object.entries(node.source.wires ?? {})) {
      const port = find(ref);
      if (port) node.wires.set(key, port);
    }
  }
  const port = probed && "node" in probed ? find(probed) : undefined;
  return { graph, probed: port && isValueType(port.socket.type) ? port : undefined };
}
