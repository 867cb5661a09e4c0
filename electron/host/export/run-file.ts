import { z } from "zod";
import { JsonSource } from "#shared/graph/file/json-source";
import { documentSchema, groupSchema } from "#shared/graph/schema";
import { type Expression, isOperation, parametersOf } from "#shared/plan/expression";
import type { KernelArgument, RunPlan, Step } from "#shared/plan/types";
import { flattenSteps } from "#shared/protocol/plan-steps";
import type { SourceFile } from "#shared/scribble/types";

export const RUN_FORMAT = 1;

function isExpression(value: unknown): value is Expression {
  if (!Array.isArray(value)) return typeof value === "number" || typeof value === "string";
  const [operation, ...operands] = value;
  return (
    typeof operation === "string" &&
    isOperation(operation) &&
    operands.length > 0 &&
    operands.every(isExpression)
  );
}

const expression = z.custom<Expression>(
  isExpression,
  'must be a number, a name, or a list such as ["*", 4, "width"]',
);
const expressions = z.array(expression);
const name = z.string();
const scalarType = z.enum(["float", "int"]);
const count = z.int().nonnegative();

const argument: z.ZodType<KernelArgument> = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("buffer"), buffer: name }),
  z.object({
    kind: z.literal("value"),
    type: scalarType,
    components: expressions,
    byteLength: count.optional(),
  }),
  z.object({ kind: z.literal("values"), words: z.array(z.object({ type: scalarType, value: expression })) }),
  z.object({ kind: z.literal("bytes"), bytes: z.array(count.max(255)) }),
  z.object({ kind: z.literal("local"), byteLength: expression }),
  z.object({
    kind: z.literal("sampler"),
    normalized: z.boolean(),
    addressing: z.enum(["none", "clamp-to-edge", "clamp", "repeat", "mirrored-repeat"]),
    filter: z.enum(["nearest", "linear"]),
  }),
]);

const step: z.ZodType<Step> = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("launch"),
    node: name.optional(),
    program: name,
    kernel: name,
    arguments: z.array(argument),
    global: expressions.min(1).max(3),
    local: expressions.optional(),
    padded: z.boolean().optional(),
    loops: z.object({ steps: expression, counts: expressions }).optional(),
    itemCount: expression.optional(),
    exactLocal: z.boolean().optional(),
    progress: name.optional(),
  }),
  z.object({ kind: z.literal("measure"), buffer: name, word: count.optional(), parameter: name }),
  z.object({
    kind: z.literal("repeat"),
    count: expression,
    index: name,
    steps: z.array(z.lazy(() => step)),
    swaps: z.array(z.tuple([name, name])),
  }),
  z.object({ kind: z.literal("recall"), buffer: name, initial: name }),
  z.object({ kind: z.literal("remember"), buffer: name, next: name }),
]);

const controlSchema = groupSchema.shape.inputs.element
  .pick({ type: true, min: true, max: true, options: true })
  .extend({
    /** The parameters that hold its numbers. */
    parameters: z.array(name).optional(),
    /** The inputs whose file it names. With neither, it cannot be changed. */
    inputs: z.array(name).optional(),
  });

const inputSchema = z.object({
  kind: z.enum(["photo", "table"]),
  /** From the plan's folder. */
  file: z.string(),
  column: z.string(),
  format: z.string(),
  /** The parameters that hold its width and height, or its length. */
  shape: z.array(name),
});

const runFileSchema = z.object({
  format: z.literal(RUN_FORMAT),
  timeline: documentSchema.shape.timeline.unwrap(),
  controls: z.record(name, controlSchema),
  parameters: z.record(name, z.number()),
  /** By parameter, its value at each frame from 0. The last holds from then on. */
  keyframes: z.record(name, z.array(z.number()).min(1)),
  inputs: z.record(name, inputSchema),
  /** Each is `source`, built with these options. */
  programs: z.record(name, z.object({ defines: z.record(name, expression), flags: z.array(z.string()) })),
  buffers: z.record(
    name,
    z.object({
      byteLength: expression,
      input: name.optional(),
      image: z.object({ width: count, height: count, channelType: z.enum(["unorm8", "float"]) }).optional(),
    }),
  ),
  tasks: z.array(z.object({ reads: z.array(name), writes: z.array(name), steps: z.array(step) })),
  /** An Output node's has its `label`. */
  outputs: z.array(
    z.object({ name, label: name.optional(), buffer: name, format: z.string(), shape: expressions }),
  ),
  source: z.string(),
});

/** What `F.run.json` holds. */
export type RunFile = z.infer<typeof runFileSchema>;

export const stepsOf = ({ tasks }: Pick<RunFile, "tasks">): Step[] =>
  flattenSteps(tasks.flatMap(({ steps }) => steps));

/** Each frame starts from the one before. */
export const isSimulation = (run: RunFile): boolean => stepsOf(run).some(({ kind }) => kind === "recall");

export function planOf({ programs, source, buffers, tasks, outputs }: RunFile): RunPlan {
  const built = Object.entries(programs).map(([program, options]) => [program, { source, ...options }]);
  return { programs: Object.fromEntries(built), buffers, tasks, outputs };
}

export function expressionsOfArgument(given: KernelArgument): Expression[] {
  if (given.kind === "value") return given.components;
  if (given.kind === "local") return [given.byteLength];
  return given.kind === "values" ? given.words.map(({ value }) => value) : [];
}

/** The parameters that get their values while the plan runs. */
export function runningParameters(run: RunFile): string[] {
  const set = stepsOf(run).flatMap((each) => {
    if (each.kind === "launch") return each.progress ?? [];
    return each.kind === "repeat" ? each.index : each.kind === "measure" ? each.parameter : [];
  });
  return [...new Set(set)];
}

function buffersOf(each: Step): string[] {
  if (each.kind === "launch")
    return each.arguments.flatMap((given) => (given.kind === "buffer" ? given.buffer : []));
  if (each.kind === "repeat") return each.swaps.flat();
  return each.kind === "measure"
    ? [each.buffer]
    : [each.buffer, each.kind === "recall" ? each.initial : each.next];
}

/** The names that the plan uses, each with those that it has. */
function namesIn(run: RunFile): Record<string, [used: string[], known: string[]]> {
  const steps = stepsOf(run);
  const launches = steps.filter((each) => each.kind === "launch");
  const [buffers, controls] = [Object.values(run.buffers), Object.values(run.controls)];
  const formulas = [
    ...buffers.map(({ byteLength }) => byteLength),
    ...Object.values(run.programs).flatMap(({ defines }) => Object.values(defines)),
    ...run.outputs.flatMap(({ shape }) => shape),
    ...steps.flatMap((each) => (each.kind === "repeat" ? [each.count] : [])),
    ...launches.flatMap((each) => [
      ...each.global,
      ...(each.local ?? []),
      ...[each.loops?.steps ?? 1, each.itemCount ?? 1, ...(each.loops?.counts ?? [])],
      ...each.arguments.flatMap(expressionsOfArgument),
    ]),
  ];
  const listed = run.tasks.flatMap(({ reads, writes }) => [...reads, ...writes]);
  return {
    parameter: [
      formulas.flatMap(parametersOf),
      ["gpu", ...Object.keys(run.parameters), ...runningParameters(run)],
    ],
    buffer: [
      [...listed, ...steps.flatMap(buffersOf), ...run.outputs.map(({ buffer }) => buffer)],
      Object.keys(run.buffers),
    ],
    program: [launches.map(({ program }) => program), Object.keys(run.programs)],
    input: [
      [...buffers.flatMap(({ input }) => input ?? []), ...controls.flatMap(({ inputs = [] }) => inputs)],
      Object.keys(run.inputs),
    ],
  };
}

/** Throws a `DiagnosticError` that points into the file. */
export function parseRunFile(file: SourceFile): RunFile {
  const json = new JsonSource(file);
  const { format, tasks } = (json.value ?? {}) as Partial<Record<string, unknown>>;
  if (typeof format === "number" && format > RUN_FORMAT) {
    json.refuse(
      ["format"],
      "newer-format",
      `${file.path} uses format ${format}; this app reads up to ${RUN_FORMAT}.`,
    );
  }
  if (!tasks) json.refuse([], "not-a-plan", `${file.path} is not a run plan: it has no "tasks".`);
  const run = json.validate(runFileSchema, json.value);
  for (const [kind, [used, known]] of Object.entries(namesIn(run))) {
    const defined = new Set(known);
    const unknown = used.find((each) => !defined.has(each));
    if (unknown !== undefined)
      json.refuse(
        [`${kind}s`],
        "unknown-name",
        `The plan uses the ${kind} "${unknown}", which is not among its ${kind}s.`,
      );
  }
  for (const [index, { reads, writes, steps }] of run.tasks.entries()) {
    const used = flattenSteps(steps).flatMap((each) =>
      each.kind === "remember" ? each.next : buffersOf(each),
    );
    const unlisted = used.find((buffer) => !reads.includes(buffer) && !writes.includes(buffer));
    if (unlisted !== undefined)
      json.refuse(
        ["tasks", index],
        "unlisted-buffer",
        `This task uses "${unlisted}", but neither reads nor writes it.`,
      );
  }
  return run;
}
