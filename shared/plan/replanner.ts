import equal from "fast-deep-equal";
import { valueFault } from "../graph/checks/check-scope";
import { scopeOfNodes } from "../graph/checks/structure";
import { isFixedInput } from "../graph/checks/wire-rules";
import type { SourceInfo, SourceRequest } from "../graph/flat/flatten";
import type { Circumstances } from "../graph/flat/host-values";
import { sliderId } from "../graph/flat/inline-groups";
import type { GraphDocument, GraphNode, Value } from "../graph/schema";
import { inputOf, type Scope } from "../graph/shape";
import { libraryFor } from "../library/library";
import type { Library } from "../library/types";
import { type PlannedGraph, type PlanOptions, planGraph } from "./plan-graph";

/** A plan, with all that it was made from. */
interface Basis<Source extends SourceInfo> {
  base: Library;
  document: GraphDocument;
  scope: Scope;
  options: PlanOptions<Source>;
  planned: PlannedGraph<Source>;
  opened: { request: SourceRequest; source?: Source }[];
}

/** Whether an input reaches a plan only through `HostValues`, with either value. */
function isLive(scope: Scope, node: string, key: string, values: (Value | undefined)[]): boolean {
  const ref = { node, socket: key };
  const socket = inputOf(scope, ref);
  if (!socket || socket.options || socket.type === "text" || socket.type === "file") return false;
  if (isFixedInput(scope, ref) && scope.nodes[node]?.type !== "@control") return false;
  // Without a value, an implicit input is a wire.
  return values.every((value) => (value === undefined ? !socket.implicit : !valueFault(socket, value)));
}

const structureOf = (node: GraphNode): unknown => ({ ...node, x: 0, y: 0, values: undefined });

/** The values that have changed since a plan was made, or nothing if anything else has. */
function changedValues({ document, scope }: Basis<SourceInfo>, now: GraphDocument): Circumstances["changed"] {
  const changed = new Map<string, GraphNode["values"]>();
  if (now === document) return changed;
  const ids = Object.keys(now.nodes);
  if (!equal({ ...now, nodes: ids }, { ...document, nodes: Object.keys(document.nodes) })) return undefined;
  for (const id of ids) {
    const [before, after] = [document.nodes[id], now.nodes[id]] as [GraphNode, GraphNode];
    if (equal(before, after)) continue;
    if (!equal(structureOf(before), structureOf(after))) return undefined;
    changed.set(id, after.values);
    for (const key of Object.keys({ ...before.values, ...after.values })) {
      const [old, value] = [before.values?.[key], after.values?.[key]];
      if (equal(old, value)) continue;
      if (!isLive(scope, id, key, [old, value])) return undefined;
      changed.set(sliderId(id, key), value === undefined ? {} : { value });
    }
  }
  return changed;
}

function structuralOptions({
  frame,
  pointer,
  display,
  openSource,
  ...rest
}: PlanOptions<SourceInfo>): unknown {
  return { ...rest, hasDisplay: display !== undefined };
}

const infoOf = ({ format, shape, warnings }: SourceInfo): SourceInfo => ({ format, shape, warnings });

/** Opens a plan's files again, as they may have changed. Gives nothing unless each has its old shape. */
async function reopened<Source extends SourceInfo>(
  { opened, planned }: Basis<Source>,
  { openSource }: PlanOptions<Source>,
): Promise<Record<string, Source> | undefined> {
  const current = new Map<Source, Source>();
  for (const { request, source } of opened) {
    const now = await openSource(request).catch(() => undefined);
    if (!source || !now || !equal(infoOf(source), infoOf(now))) return undefined;
    current.set(source, now);
  }
  return Object.fromEntries(
    Object.entries(planned.sources).map(([name, source]) => [name, current.get(source) as Source]),
  );
}

async function reuse<Source extends SourceInfo>(
  basis: Basis<Source>,
  document: GraphDocument,
  options: PlanOptions<Source>,
): Promise<PlannedGraph<Source> | undefined> {
  if (options.bake || !equal(structuralOptions(options), structuralOptions(basis.options))) return undefined;
  const { planned } = basis;
  const changed = changedValues(basis, document);
  const parameters = changed && planned.flat.extents.values.parametersIn({ ...options, changed });
  const sources = parameters && (await reopened(basis, options));
  if (!parameters || !sources) return undefined;
  planned.checkLimits(parameters);
  return { ...planned, parameters, sources, fullSize: planned.flat.fullSize(parameters) };
}

/**
 * Plans one graph again and again. While only sliders, time, the pointer or the display's size change, it
 * works out the parameters alone. `flat` then still has the values that it was first planned with.
 */
export class Replanner<Source extends SourceInfo> {
  private basis?: Basis<Source>;

  readonly plan: typeof planGraph<Source> = async (base, document, options) => {
    const reused = this.basis?.base === base && (await reuse(this.basis, document, options));
    if (reused) return reused;
    const opened: Basis<Source>["opened"] = [];
    const openSource = async (request: SourceRequest): Promise<Source> => {
      const entry: (typeof opened)[number] = { request };
      opened.push(entry);
      entry.source = await options.openSource(request);
      return entry.source;
    };
    const planned = await planGraph(base, document, { ...options, openSource });
    const scope = scopeOfNodes(libraryFor(base, document), document.nodes);
    this.basis = { base, document, scope, options, planned, opened };
    return planned;
  };
}
