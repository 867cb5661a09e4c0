import type { Library, LibraryItem } from "../../library/types";
import { fail } from "../../protocol/diagnostic-error";
import { postOrder } from "../checks/traversal";
import { type FlatNode, framesAround, type Port, poemOf } from "../flat/flat-graph";

/** Once for all lanes; in a loop over the lanes; or outside, with lane loops of its own. */
export type Placement = "uniform" | "lane" | "wide";

/** The names through which a verse can tell its item from another. */
const PER_ITEM_NAMES = ["_item", "_column", "_row", "_lane", "_idx", "get_global_id", "get_local_id"];

function compareOrders(a: readonly number[], b: readonly number[]): number {
  const index = a.findIndex((value, at) => value !== b[at]);
  return index < 0 ? a.length - b.length : (a[index] ?? 0) - (b[index] ?? 0);
}

function refuseCycle({ label, origin }: FlatNode): never {
  return fail("cycle", `${label} depends on its own result.`, { node: origin });
}

/** Decides the order of a poem's nodes, and which of them run in loops over the lanes. */
export class Schedule {
  private readonly children = new Map<FlatNode, FlatNode[]>();
  /** The nodes in its own frame that a node, or anything inside it, reads. */
  private readonly needs = new Map<FlatNode, Set<FlatNode>>();
  private readonly withEffects = new Set<FlatNode>();
  private readonly withJumps = new Set<FlatNode>();
  private readonly placements = new Map<FlatNode, Placement>();

  /** `nodes` are those inside the poem, at any depth. */
  constructor(
    private readonly library: Library,
    poem: FlatNode,
    nodes: readonly FlatNode[],
  ) {
    for (const frame of [poem, ...nodes]) {
      this.children.set(frame, []);
      this.needs.set(frame, new Set());
    }
    for (const node of nodes) {
      const chain = [node, ...framesAround(node)];
      this.children.get(node.parent as FlatNode)?.push(node);
      if (node.definition.effect) for (const each of chain) this.withEffects.add(each);
      if (node.definition.code?.tags.jumps !== undefined) for (const each of chain) this.withJumps.add(each);
      for (const { node: source, socket } of node.wires.values()) {
        if (socket.inner || poemOf(source) !== poem) continue;
        const sourceChain = [source, ...framesAround(source)];
        const reader = chain.find(
          (each) => !sourceChain.includes(each) && sourceChain.includes(each.parent as FlatNode),
        );
        const writer = sourceChain.find((each) => each.parent === reader?.parent);
        if (reader && writer) this.needs.get(reader)?.add(writer);
      }
    }
    // Sources first, so that placing a node never recurses far.
    const sourcesOf = (node: FlatNode): FlatNode[] =>
      node.inputs
        .flatMap(({ key, inner }) => (inner ? [] : (node.wires.get(key)?.node ?? [])))
        .filter((source) => source !== poem && this.needs.has(source));
    for (const node of postOrder(nodes, sourcesOf, { onCycle: refuseCycle })) this.placementOf(node);
  }

  private readsItem({ item }: LibraryItem, seen = new Set<string>()): boolean {
    return (
      item.mentions.some((name) => PER_ITEM_NAMES.includes(name)) ||
      [...item.calls.map(({ kind, name }) => `${kind} ${name}`), ...item.mentions].some(
        (key) =>
          !seen.has(key) &&
          seen.add(key) &&
          this.library.items.get(key)?.some((used) => this.readsItem(used, seen)),
      )
    );
  }

  /** Whether an output can differ from lane to lane. Its node must have been scheduled. */
  varies({ node, socket }: Port): boolean {
    if (socket.host || socket.whole) return false;
    const placement = this.placementOf(node);
    if (placement !== "wide") return placement === "lane";
    const { bindings = [], tags = {} } = node.definition.code ?? {};
    const binding = bindings.find(({ key, role }) => key === socket.key && role !== "in" && role !== "takes");
    return !binding || binding.lanes || (socket.inner === true && tags.lanes === "inside");
  }

  placementOf(node: FlatNode): Placement {
    return this.placements.getOrInsertComputed(node, () => this.place(node));
  }

  private place(node: FlatNode): Placement {
    const { code, kind, effect, origin } = node.definition;
    const { bindings = [], tags = {} } = code ?? {};
    const isVarying = (key: string): boolean => {
      const port = node.wires.get(key);
      return port !== undefined && this.varies(port);
    };
    if (tags.lanes !== undefined || tags.blocks !== undefined || bindings.some(({ lanes }) => lanes)) {
      const needsOneLane =
        bindings.some(
          ({ key, role, lanes }) =>
            !lanes && (role === "takes" ? tags.lanes !== "inside" : /^in/.test(role) && isVarying(key)),
        ) ||
        this.withJumps.has(node) ||
        (tags.mask !== undefined && this.withEffects.has(node));
      return needsOneLane ? "lane" : "wide";
    }
    // Users' verses may read anything around them by a free name.
    const isPure = kind === "verse" && !effect && origin === "built-in" && !(code && this.readsItem(code));
    return isPure && ![...node.wires.keys()].some(isVarying) ? "uniform" : "lane";
  }

  /**
   * The nodes of one slot of a frame, each with a stage. Odd stages are lane loops. Sorting by stage
   * keeps every dependency, and the order of effects, while making the loops as few as possible.
   */
  stagesOf(frame: FlatNode, slot: string | undefined): Map<FlatNode, number> {
    const nodes = (this.children.get(frame) ?? []).filter((node) => slot === undefined || node.slot === slot);
    const effects = nodes
      .filter((node) => this.withEffects.has(node))
      .sort((a, b) => compareOrders(a.order, b.order));
    const needsOf = (node: FlatNode): Iterable<FlatNode> => this.needs.get(node) ?? [];
    const ordered = postOrder([...effects, ...nodes], needsOf, { onCycle: refuseCycle });
    const stages = new Map<FlatNode, number>();
    let lastEffectStage = 0;
    for (const node of ordered) {
      const placement = this.placementOf(node);
      const isEffect = this.withEffects.has(node);
      const earliest = [...needsOf(node)].reduce(
        (stage, needed) => Math.max(stage, stages.get(needed) ?? 0),
        // Stage 1 copies what the frame lends, which a wide node may read.
        Math.max(isEffect ? lastEffectStage : 0, placement === "wide" ? 2 : 0),
      );
      const stage = earliest + Number((earliest % 2 === 1) !== (placement === "lane"));
      stages.set(node, stage);
      if (isEffect) lastEffectStage = stage;
    }
    return stages;
  }
}
