import type { FlatNode, Port } from "../graph/flat/flat-graph";
import { portKey } from "../graph/flat/flat-graph";
import { type FlattenOptions, flatten, type SourceInfo } from "../graph/flat/flatten";
import type { GraphDocument } from "../graph/schema";
import type { BodyLine } from "../graph/to-scribble/body";
import { type BufferInfo, Buffers } from "../graph/to-scribble/buffers";
import { Definitions } from "../graph/to-scribble/definitions";
import { Names } from "../graph/to-scribble/names";
import { writePoem } from "../graph/to-scribble/poem-writer";
import { Scribble } from "../graph/to-scribble/scribble";
import { libraryFor } from "../library/library";
import type { Library } from "../library/types";
import { fail } from "../protocol/diagnostic-error";
import type { Diagnostic } from "../scribble/types";
import { type Expression, evaluate, type Parameters, parametersOf, product } from "./expression";
import { type Kernels, TaskPlanner } from "./tasks";
import type { PlanOutput, RunPlan } from "./types";

/** Kernels count items, and the words of a buffer, in an `int`. */
export const MAX_ITEMS = 2_000_000_000;

/** How much of a list or a field a preview reads back. */
const MAX_PREVIEW_BYTES = 64 * 2 ** 20;

export interface PlanOptions<Source extends SourceInfo> extends FlattenOptions<Source> {
  /** Puts all poems in one program of this name. Otherwise each has its own, so that an edit rebuilds one. */
  programName?: string;
}

/** A run plan whose programs are still scribbles. */
export interface PlannedGraph<Source> extends Omit<RunPlan, "programs"> {
  /** By program. */
  scribbles: Map<string, Scribble>;
  parameters: Parameters;
  /** By the name that buffers give as their `input`. */
  sources: Record<string, Source>;
  /** By kernel: its poem's items. */
  itemCounts: Map<string, Expression>;
  /** The buffer behind each wire that leaves a poem, by `node/socket`. */
  wireBuffers: Record<string, string>;
  /** The nodes in use that need extensions of the device. */
  requirements: { node: string; label: string; extensions: string[] }[];
  /** By node, for messages. */
  labels: Map<string, string>;
  diagnostics: Diagnostic[];
}

function checkCount(
  count: Expression,
  parameters: Parameters,
  { label, origin }: FlatNode,
  what: string,
): void {
  if (!parametersOf(count).every((name) => name in parameters)) return;
  const value = evaluate(count, parameters);
  if (value <= MAX_ITEMS) return;
  const message = Number.isNaN(value)
    ? `The size of ${label} is not a number.`
    : `${label} would need ${value.toLocaleString("en-US")} ${what}; the most is ${MAX_ITEMS.toLocaleString("en-US")}.`;
  fail("too-large", message, { node: origin });
}

/** The wire that a buffer carries: the value stored, or the output itself. */
const wireOf = ({ port }: BufferInfo): Port => port.node.wires.get("value") ?? port;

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

  // Every poem gets its name, used or not, so that looking at another result renames none.
  const names = new Names(library.items.keys());
  const poems = flat.graph.nodes.filter(({ definition }) => definition.kind === "poem");
  const kernelNames = new Map(
    poems.map((poem) => [poem, names.issue(`${poem.label.replace(/\bpoem$/i, "") || "my"} poem`)]),
  );
  const programs = new Map<string, { definitions: Definitions; poems: BodyLine[][] }>();
  const programFor = (kernel: string): [string, Definitions, BodyLine[][]] => {
    const name = options.programName ?? kernel;
    const program = programs.get(name) ?? { definitions: new Definitions(library), poems: [] };
    programs.set(name, program);
    return [name, program.definitions, program.poems];
  };
  const itemCounts = new Map<string, Expression>();
  const kernels: Kernels = {
    write: (poem, nodes) => {
      const kernel = kernelNames.get(poem) as string;
      const [program, definitions, texts] = programFor(kernel);
      const written = writePoem(kernel, poem, nodes, {
        library,
        extents,
        buffers,
        definitions,
        bake: options.bake,
      });
      texts.push(written.lines);
      itemCounts.set(kernel, product(written.domain));
      checkCount(product(written.domain), parameters, poem, "items");
      return { ...written, program, kernel };
    },
    take: (kernel) => {
      const [program, definitions] = programFor(kernel);
      definitions.useKey(`poem ${kernel}`);
      return { program, kernel };
    },
  };
  const tasks = new TaskPlanner(flat, buffers, kernels).tasksIn();

  const outputs = flat.results.map(({ name, sink }): PlanOutput => {
    const { name: buffer, format, extent } = buffers.of(sink.wires.get("value") as Port);
    const limit = options.display && !sink.format ? { maxByteLength: MAX_PREVIEW_BYTES } : {};
    return { name, buffer, format, shape: [...extent], ...limit };
  });
  for (const { byteLength, port } of buffers.all)
    checkCount(["/", byteLength, 4], parameters, port.node, "numbers in one buffer");

  const sourceOf = ({ port }: BufferInfo): Source | undefined => flat.sources.get(port.node);
  return {
    scribbles: new Map(
      [...programs].map(([name, each]) => [
        name,
        new Scribble(`${name}.qbl`, each.definitions.used, each.poems),
      ]),
    ),
    buffers: Object.fromEntries(
      buffers.all.map((buffer) => [
        buffer.name,
        { byteLength: buffer.byteLength, ...(sourceOf(buffer) && { input: buffer.name }) },
      ]),
    ),
    tasks,
    outputs,
    parameters,
    sources: Object.fromEntries(
      buffers.all.flatMap((buffer) => (sourceOf(buffer) ? [[buffer.name, sourceOf(buffer) as Source]] : [])),
    ),
    itemCounts,
    wireBuffers: Object.fromEntries(buffers.all.map((buffer) => [portKey(wireOf(buffer)), buffer.name])),
    requirements: [...flat.live].flatMap(({ origin, label, definition: { requires = [] } }) =>
      requires.length > 0 ? [{ node: origin, label, extensions: requires }] : [],
    ),
    labels: new Map(flat.graph.nodes.toReversed().map(({ origin, label }) => [origin, label])),
    diagnostics: flat.diagnostics,
  };
}
