import type { Port } from "../graph/flat/flat-graph";
import { portKey } from "../graph/flat/flat-graph";
import { type Flattened, type FlattenOptions, flatten, type SourceInfo } from "../graph/flat/flatten";
import type { GraphDocument } from "../graph/schema";
import { type BufferInfo, Buffers } from "../graph/to-scribble/buffers";
import type { Scribble } from "../graph/to-scribble/scribble";
import { libraryFor } from "../library/library";
import type { Library } from "../library/types";
import { fail } from "../protocol/diagnostic-error";
import type { Diagnostic } from "../scribble/types";
import { type Expression, evaluateIfKnown, type Parameters } from "./expression";
import { MAX_ITEMS } from "./launch";
import { type Build, type PlannedPoem, Programs } from "./programs";
import { TaskPlanner } from "./tasks";
import type { PlanOutput, RunPlan } from "./types";
import type { PlannedWarning } from "./warnings";

/** How much of a list or a field a preview reads back. */
const MAX_PREVIEW_BYTES = 64 * 2 ** 20;

export interface PlanOptions<Source extends SourceInfo> extends FlattenOptions<Source> {
  /** Puts all poems in one program of this name. Otherwise each has its own, so that an edit rebuilds one. */
  programName?: string;
}

/** A run plan whose programs are still scribbles. */
export interface PlannedGraph<Source> extends Omit<RunPlan, "programs"> {
  /** The graph that it was made from. */
  flat: Flattened<Source>;
  scribbles: Map<string, Scribble>;
  /** By program. */
  builds: Map<string, Build>;
  /** What kernels may find amiss. */
  warnings: PlannedWarning[];
  parameters: Parameters;
  /** By the name that buffers give as their `input`. */
  sources: Record<string, Source>;
  poems: PlannedPoem[];
  /** The buffer behind each wire that leaves a poem, by `node/socket`. */
  wireBuffers: Record<string, string>;
  /** The nodes in use that need extensions of the device. */
  requirements: { node: string; label: string; extensions: string[] }[];
  /** By node, for messages. */
  labels: Map<string, string>;
  fullSize: ReturnType<Flattened<Source>["fullSize"]>;
  diagnostics: Diagnostic[];
  /** Throws a `DiagnosticError` if these parameters would make a count pass `MAX_ITEMS`. */
  checkLimits(parameters: Parameters): void;
}

function checkLimit(value: number, node: string, label: string | undefined, what: string): void {
  if (value <= MAX_ITEMS) return;
  const message = Number.isNaN(value)
    ? `The size of ${label} is not a number.`
    : `${label} would need ${value.toLocaleString("en-US")} ${what}; the most is ${MAX_ITEMS.toLocaleString("en-US")}.`;
  fail("too-large", message, { node });
}

/** More than any device has, so that the engine refuses the buffer. */
const IMPOSSIBLE_BYTES = 1e15;

/** A size that the device computes cannot be checked beforehand, but must not overflow an index either. */
function limited(byteLength: Expression, parameters: Parameters): Expression {
  if (evaluateIfKnown(byteLength, parameters) !== undefined) return byteLength;
  return ["if", ["<", 4 * MAX_ITEMS, byteLength], IMPOSSIBLE_BYTES, byteLength];
}

/** The wire that a buffer carries: the value stored, or the output itself. */
const wireOf = ({ port }: BufferInfo): Port =>
  (/^store(_|$)/.test(port.node.definition.type) && port.node.wires.get("value")) || port;

/** Throws a `DiagnosticError` if the graph cannot run. */
export async function planGraph<Source extends SourceInfo>(
  base: Library,
  document: GraphDocument,
  options: PlanOptions<Source>,
): Promise<PlannedGraph<Source>> {
  const library = libraryFor(base, document);
  const flat = await flatten(library, document, options);
  const { extents } = flat;
  const { parameters } = extents.values;
  const buffers = new Buffers(extents);

  const programs = new Programs(
    flat.graph,
    { library, extents, buffers, bake: options.bake },
    options.programName,
  );
  const planner = new TaskPlanner(flat, buffers, programs);
  const tasks = planner.tasksIn();
  const labels = new Map(flat.graph.nodes.toReversed().map(({ origin, label }) => [origin, label]));

  const outputs = flat.results.map(({ name, sink }): PlanOutput => {
    const { name: buffer, format, extent } = buffers.of(sink.wires.get("value") as Port);
    const limit = options.display && !sink.format ? { maxByteLength: MAX_PREVIEW_BYTES } : {};
    return { name, buffer, format, shape: [...extent], ...limit };
  });
  const checkLimits = (given: Parameters): void => {
    const checkCount = (count: Expression, node: string, what: string): void =>
      checkLimit(evaluateIfKnown(count, given) ?? 0, node, labels.get(node), what);
    for (const { itemCount, node } of programs.poems) checkCount(itemCount, node, "items");
    for (const { byteLength, port } of buffers.all)
      checkCount(["/", byteLength, 4], port.node.origin, "numbers in one buffer");
  };
  checkLimits(parameters);

  const sourceOf = ({ port }: BufferInfo): Source | undefined => flat.sources.get(port.node);
  return {
    flat,
    scribbles: programs.scribbles(),
    builds: programs.builds,
    warnings: planner.warnings,
    buffers: Object.fromEntries([
      ...buffers.all.map((buffer) => [
        buffer.name,
        {
          byteLength: limited(buffer.byteLength, parameters),
          ...(sourceOf(buffer) && { input: buffer.name }),
        },
      ]),
      ...planner.imported.images,
    ]),
    tasks,
    outputs,
    parameters,
    sources: Object.fromEntries(
      buffers.all.flatMap((buffer) => (sourceOf(buffer) ? [[buffer.name, sourceOf(buffer) as Source]] : [])),
    ),
    poems: programs.poems,
    wireBuffers: Object.fromEntries(buffers.all.map((buffer) => [portKey(wireOf(buffer)), buffer.name])),
    requirements: [...flat.live].flatMap(({ origin, label, definition: { requires = [] } }) =>
      requires.length > 0 ? [{ node: origin, label, extensions: requires }] : [],
    ),
    labels,
    fullSize: flat.fullSize(parameters),
    diagnostics: flat.diagnostics,
    checkLimits,
  };
}
