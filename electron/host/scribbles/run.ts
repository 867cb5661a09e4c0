import { DiagnosticError, fail } from "#shared/protocol/diagnostic-error";
import type { DeviceInfo, RunFailure, RunProgress, RunReport } from "#shared/protocol/engine";
import { compile } from "#shared/scribble/compile";
import { mapDriverLog } from "#shared/scribble/driver-log";
import type { CompiledProgram, CompileOptions, Diagnostic, SourceFile } from "#shared/scribble/types";
import type { Engine } from "../engine/types";
import type { Picture } from "../media/picture";
import { atPoem, planScribble, type ScribbleCall, type ScribblePlan } from "./plan";

export interface ScribbleRunOptions extends ScribbleCall, Pick<CompileOptions, "resolveInclude"> {
  device: DeviceInfo;
  /** Refuses, before anything runs, poems that would leave no picture. */
  needsPicture?: boolean;
  signal?: AbortSignal;
  onProgress?(progress: RunProgress): void;
  onWarnings?(warnings: Diagnostic[]): void;
}

export interface ScribbleResult extends Pick<RunReport, "profile" | "timeline" | "printed"> {
  /** Each array that was given, as the poems left it. */
  buffers: Record<string, unknown[]>;
  picture?: Picture;
}

/** The last pixels or image that the poems may write and that did not start as a file, else the last. */
function pictureName({ buffers }: ScribblePlan, args: ScribbleCall["args"] = {}): string | undefined {
  const names = [...buffers].filter(([, { toPicture }]) => toPicture).map(([name]) => name);
  return names.findLast((name) => typeof args[name] !== "string") ?? names.at(-1);
}

function checkMemory({ buffers }: ScribblePlan, device: DeviceInfo): void {
  // Each buffer also passes through this process whole.
  const limit = Math.min(device.maxBufferBytes, 2 ** 31 - 1);
  const megabytes = (byteLength: number): string => `${Math.ceil(byteLength / 2 ** 20)} MiB`;
  for (const [name, { byteLength }] of buffers) {
    if (byteLength <= limit) continue;
    const most = `the most for one buffer on ${device.name} is ${megabytes(limit)}`;
    fail("buffer-too-large", `"${name}" needs ${megabytes(byteLength)}, but ${most}.`);
  }
}

function explain(failure: RunFailure, program: CompiledProgram, { kernels }: ScribblePlan): Diagnostic[] {
  if (failure.kind === "build") return mapDriverLog(failure.log, program);
  const kernel = kernels.find(({ name }) => name === failure.kernel);
  const diagnostic: Diagnostic = { severity: "error", code: failure.kind, message: failure.message };
  if (failure.kind === "crash" && kernel) {
    diagnostic.hint =
      "Check that every buffer is long enough for the global size, and every index within it.";
  }
  return [kernel ? atPoem(diagnostic, kernel, program) : diagnostic];
}

/** Compiles for the device and runs. Rejects with a `DiagnosticError`, or with the signal's reason. */
export async function runPoems(
  engine: Engine,
  source: SourceFile,
  options: ScribbleRunOptions,
): Promise<ScribbleResult> {
  const { device, resolveInclude, signal, onProgress } = options;
  const { program, diagnostics } = compile(source, { resolveInclude, target: device.target });
  if (!program) throw new DiagnosticError(diagnostics);
  options.onWarnings?.(diagnostics);

  const planned = await planScribble(program, source.path, options);
  checkMemory(planned, device);
  const shown = pictureName(planned, options.args);
  if (options.needsPicture && shown === undefined) {
    fail("no-picture", "There is no picture to write: no parameter holds pixels or a writable image.", {
      hint: "Give the poem a parameter such as quibble_pixels_rgba8888, or use --json to see its arrays.",
    });
  }

  const { plan, inputs } = planned;
  const outcome = await engine.run(
    { tag: 0, plan, inputs, parameters: {}, deviceId: device.id },
    { signal, onProgress },
  );
  signal?.throwIfAborted();
  if (outcome.status === "cancelled") fail("cancelled", "The run was stopped.");
  if (outcome.status === "failed") throw new DiagnosticError(explain(outcome.failure, program, planned));

  const { outputs, profile, timeline, printed } = outcome.report;
  const result: ScribbleResult = { buffers: {}, profile, timeline, printed };
  for (const { name, bytes } of outputs) {
    const { array, toPicture } = planned.buffers.get(name) ?? {};
    if (array) result.buffers[name] = array.decode(bytes);
    if (name === shown) result.picture = toPicture?.(bytes);
  }
  return result;
}
