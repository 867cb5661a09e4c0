import equal from "fast-deep-equal";
import { produce } from "immer";
import { libraryFor } from "../../library/library";
import type { Library, Socket } from "../../library/types";
import { checkScope } from "../checks/check-scope";
import type { Problem } from "../checks/problem";
import { ancestorsOf, scopeOfGroup, scopeOfNodes } from "../checks/structure";
import { remember } from "../checks/traversal";
import { DOCUMENT_LIMITS, formatCount } from "../file/limits";
import type { GraphDocument, GraphNode, Group, Nodes, SocketRef } from "../schema";
import { inputOf, outputOf, type Scope } from "../shape";
import { idIssuer } from "./names";

/** The canvas that an edit acts on. */
export interface Target {
  /** Without the document's own definitions. */
  library: Library;
  document: GraphDocument;
  /** The type of the group that has been entered. */
  group?: string;
}

export class Refusal extends Error {}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

const libraries = remember((base: Library) =>
  remember((document: GraphDocument) => libraryFor(base, document)),
);

/** The same object for as long as the nodes are. A group that is gone, as after an undo, is an empty canvas. */
export function scopeOf({ library: base, document, group: type }: Target): Scope {
  const library = libraries(base)(document);
  if (type === undefined) return scopeOfNodes(library, document.nodes);
  const group = library.definitions.get(type)?.group;
  return group ? scopeOfGroup(library, group) : { library, nodes: {} };
}

const OPTIONAL_RECORDS = ["values", "wires", "keyframes"] as const;

export function withoutUndefined<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}

/** As it would be after saving and opening: no empty records, no absent fields, whole coordinates within reach. */
function tidied(node: GraphNode): GraphNode {
  const { coordinate } = DOCUMENT_LIMITS;
  const whole = (value: number): number =>
    Math.max(-coordinate, Math.min(coordinate, Math.round(value))) || 0;
  const result = { ...node, x: whole(node.x), y: whole(node.y) };
  for (const field of OPTIONAL_RECORDS)
    if (Object.keys(result[field] ?? {}).length === 0) result[field] = undefined;
  return withoutUndefined(result);
}

function problemKey(scope: Scope, { node, socket = "", code }: Problem): string {
  const from = scope.nodes[node]?.wires?.[socket];
  return [node, socket, code, from?.node, from?.socket].join("/");
}

const problemKeys = remember(
  (scope: Scope) => new Set(checkScope(scope).map((problem) => problemKey(scope, problem))),
);

/** One canvas while an edit changes it. Nodes that it leaves alone keep their identity. */
export class Draft {
  readonly created: string[] = [];
  notices: string[] = [];
  /** Nodes that are new, moved or larger. Others make way for them, and the later for the earlier. */
  readonly grown = new Set<string>();
  /** Whether more than values or places may have changed. */
  isStructural = false;
  readonly start: Scope;
  private table: Nodes;
  private header: Group | undefined;
  private base: GraphDocument;
  private current: Scope | undefined;
  /** The id of a node that this edit removed is not used again, lest its results show on the new one. */
  private readonly idFor = idIssuer((key) => key in this.table || key in this.start.nodes);
  private size: number | undefined;
  /** Whether `table` is this draft's own copy. */
  private isOwn = false;

  /** Problems that `before` has are not this edit's to mend. */
  constructor(
    readonly target: Target,
    private readonly before = scopeOf(target),
  ) {
    this.start = scopeOf(target);
    if (target.group !== undefined && !this.start.group) refuse("That group is no longer there.");
    this.current = this.start;
    this.table = this.start.nodes;
    this.header = this.start.group;
    this.base = target.document;
  }

  get nodes(): Nodes {
    return this.table;
  }

  /** Good until the next change. */
  get scope(): Scope {
    this.current ??= {
      library: libraries(this.target.library)(this.base),
      nodes: this.table,
      group: this.header && { ...this.header, nodes: this.table },
    };
    return this.current;
  }

  get group(): Group {
    return this.scope.group ?? refuse("Open a group first.");
  }

  get document(): GraphDocument {
    const { base, header, table, start, target } = this;
    if (table === start.nodes && header === start.group) return base;
    if (target.group === undefined || !header) return { ...base, nodes: table };
    return { ...base, groups: { ...base.groups, [target.group]: { ...header, nodes: table } } };
  }

  get newProblems(): Problem[] {
    const { scope } = this;
    return checkScope(scope).filter((problem) => !problemKeys(this.before).has(problemKey(scope, problem)));
  }

  node(id: string): GraphNode {
    return (Object.hasOwn(this.table, id) && this.table[id]) || refuse("That node is no longer there.");
  }

  input(ref: SocketRef): Socket {
    this.node(ref.node);
    return inputOf(this.scope, ref) ?? refuse("That socket is no longer there.");
  }

  output(ref: SocketRef): Socket {
    this.node(ref.node);
    return outputOf(this.scope, ref) ?? refuse("That socket is no longer there.");
  }

  /** Those of `ids` that lie in none of the others. */
  roots(ids: readonly string[]): string[] {
    const chosen = new Set(ids);
    return [...chosen].filter(
      (id) => this.node(id) && !ancestorsOf(this, id).some((frame) => chosen.has(frame)),
    );
  }

  add(node: GraphNode): string {
    this.size = (this.size ?? Object.keys(this.table).length) + 1;
    if (this.size > DOCUMENT_LIMITS.nodes)
      refuse(`One canvas holds at most ${formatCount(DOCUMENT_LIMITS.nodes)} nodes.`);
    const id = this.idFor(node.type);
    this.writable()[id] = tidied(node);
    return id;
  }

  update(id: string, change: Partial<GraphNode> | ((node: GraphNode) => void)): void {
    const node = this.node(id);
    const changed =
      typeof change === "function" ? produce(node, (draft) => void change(draft)) : { ...node, ...change };
    if (!equal(withoutUndefined(changed), node)) this.writable()[id] = tidied(changed);
  }

  /** Sets one input's value, wire or keyframes; `undefined` removes it. */
  set<Field extends (typeof OPTIONAL_RECORDS)[number]>(
    field: Field,
    { node, socket }: SocketRef,
    value: NonNullable<GraphNode[Field]>[string] | undefined,
  ): void {
    const record = this.node(node)[field];
    if (!equal(record?.[socket], value))
      this.update(node, { [field]: withoutUndefined({ ...record, [socket]: value }) });
  }

  remove(id: string): void {
    delete this.writable()[id];
    this.size = undefined;
  }

  updateGroup(change: Partial<Omit<Group, "nodes">>): void {
    const header = withoutUndefined({ ...this.group, ...change });
    if (equal(header, this.group)) return;
    this.header = header;
    this.current = undefined;
  }

  updateDocument(change: Partial<Omit<GraphDocument, "nodes">>): void {
    const document = withoutUndefined({ ...this.base, ...change });
    if (equal(document, this.base)) return;
    this.base = document;
    this.current = undefined;
  }

  /** Keeps what `change` does to the nodes only if it is not refused. */
  attempt(change: () => void): boolean {
    const { table, header, notices, grown } = this;
    const wasGrown = [...grown];
    this.isOwn = false;
    this.notices = [...notices];
    try {
      change();
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      Object.assign(this, { table, header, notices, isOwn: false, current: undefined, size: undefined });
      grown.clear();
      for (const id of wasGrown) grown.add(id);
      return false;
    }
  }

  private writable(): Nodes {
    if (!this.isOwn) this.table = { ...this.table };
    this.isOwn = true;
    this.current = undefined;
    return this.table;
  }
}
