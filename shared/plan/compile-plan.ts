import { remember } from "../graph/checks/traversal";
import { type Scribble, toRuns } from "../graph/to-scribble/scribble";
import { DiagnosticError } from "../protocol/diagnostic-error";
import type { RunFailure } from "../protocol/engine";
import type { GeneratedCode } from "../protocol/preview";
import { compile } from "../scribble/compile";
import { mapDriverLog } from "../scribble/driver-log";
import type {
  CompiledProgram,
  CompileOptions,
  CompileResult,
  Diagnostic,
  Location,
  Target,
} from "../scribble/types";
import { withBodyApart } from "./body-apart";
import type { PlannedGraph } from "./plan-graph";
import type { RunPlan } from "./types";

type Planned = PlannedGraph<unknown>;

export interface CompiledGraph {
  plan: RunPlan;
  /** By scribble. */
  programs: ReadonlyMap<string, CompiledProgram>;
  /** Problems that do not stop the run. */
  diagnostics: Diagnostic[];
}

/** A diagnostic about generated text, put on its node and at its place in the library's file. */
function onNode(diagnostic: Diagnostic, scribble: Scribble, { labels }: Planned): Diagnostic {
  const { location, notes = [], severity, message } = diagnostic;
  const chain = [location, ...notes.map((note) => note.location)].filter((place) => place !== undefined);
  const node =
    scribble.nodeOf(chain) ?? (location && scribble.firstUserOf(location)) ?? scribble.nodeLines[0]?.node;
  const label = labels.get(node ?? "");
  const original = (place: Location | undefined): Location | undefined => place && scribble.original(place);
  return {
    ...diagnostic,
    node,
    message: label && severity === "error" ? `${label} did not compile: ${message}` : message,
    location: original(location),
    // Calls in generated text tell the user nothing that the node does not.
    notes: notes
      .map((note) => ({ ...note, location: original(note.location) }))
      .filter((note) => note.location?.file !== scribble.path),
  };
}

function missingExtensions({ requirements }: Planned, target: Target | undefined): Diagnostic[] {
  return requirements.flatMap(({ node, label, extensions }) =>
    extensions
      .filter((extension) => target && !target.extensions.includes(extension))
      .map(
        (extension): Diagnostic => ({
          severity: "error",
          code: "missing-extension",
          message: `${label} needs ${extension}, which this device lacks.`,
          hint: "Choose another device.",
          node,
        }),
      ),
  );
}

const codeApart = remember(({ code }: CompiledProgram) => withBodyApart(code));

/** Compiles a graph's scribbles, remembering those of the last call so that only changed poems cost anything. */
export class PlanCompiler {
  private remembered = new Map<string, CompileResult>();

  constructor(private readonly resolveInclude: CompileOptions["resolveInclude"]) {}

  /** Throws a `DiagnosticError` if a program does not compile. */
  compile(planned: Planned, target?: Target): CompiledGraph {
    const diagnostics = [...planned.diagnostics];
    const errors = missingExtensions(planned, target);
    const programs = new Map<string, CompiledProgram>();
    const before = this.remembered;
    this.remembered = new Map();
    for (const [name, scribble] of errors.length > 0 ? [] : planned.scribbles) {
      const key = `${JSON.stringify(target)} ${scribble.text}`;
      const result = before.get(key) ?? compile(scribble, { resolveInclude: this.resolveInclude, target });
      this.remembered.set(key, result);
      if (result.program) programs.set(name, result.program);
      for (const found of result.diagnostics) {
        // Only the user's own code can enable an extension, and it cannot build without it.
        const severity = found.code === "missing-extension" ? "error" : found.severity;
        (severity === "error" ? errors : diagnostics).push(onNode({ ...found, severity }, scribble, planned));
      }
    }
    if (errors.length > 0) throw new DiagnosticError([...errors, ...diagnostics]);
    const { buffers, tasks, outputs } = planned;
    const sources = Object.fromEntries(
      [...planned.builds].map(([name, { scribble, isInLanes, ...options }]) => {
        const program = programs.get(scribble) as CompiledProgram;
        return [
          name,
          { source: isInLanes && target?.copiesKernels ? codeApart(program) : program.code, ...options },
        ];
      }),
    );
    return { plan: { programs: sources, buffers, tasks, outputs }, programs, diagnostics };
  }
}

/** Why a run failed, on the node that caused it. */
export function describeFailure(
  failure: RunFailure,
  planned: Planned,
  { programs }: CompiledGraph,
): Diagnostic[] {
  if (failure.kind === "build") {
    const name = planned.builds.get(failure.program)?.scribble ?? "";
    const scribble = planned.scribbles.get(name) as Scribble;
    return mapDriverLog(failure.log, programs.get(name) as CompiledProgram).map((found) =>
      onNode(found, scribble, planned),
    );
  }
  const { kind, node, kernel } = failure;
  const label = planned.labels.get(node ?? "");
  const message = kernel && label ? failure.message.replaceAll(kernel, () => label) : failure.message;
  return [{ severity: "error", code: `${kind}-failure`, message, node }];
}

/** A scribble beside its OpenCL C, with the lines of each node in both. */
export function generatedCode(scribble: Scribble, program: CompiledProgram | undefined): GeneratedCode {
  const opencl = program?.code ?? "";
  const nodesByLine = opencl.split("\n").flatMap((_, index) => {
    const origin = program?.sourceMap.originAt(index + 1);
    const node =
      origin && scribble.nodeOf([origin.location, ...origin.calls.map(({ location }) => location)]);
    return node === undefined ? [] : [[index + 1, node] as const];
  });
  return {
    scribble: scribble.text,
    opencl,
    scribbleLines: scribble.nodeLines,
    openclLines: toRuns(nodesByLine),
  };
}
