import { randomUUID } from "node:crypto";
import { generatedCode, PlanCompiler } from "#shared/plan/compile-plan";
import { type PlannedGraph, planGraph } from "#shared/plan/plan-graph";
import { Replanner } from "#shared/plan/replanner";
import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import type { GeneratedCode, PreviewEvent, PreviewReport, PreviewRequest } from "#shared/protocol/preview";
import { compile } from "#shared/scribble/compile";
import type { Diagnostic } from "#shared/scribble/types";
import { chooseDevice } from "../engine/devices";
import type { Engine } from "../engine/types";
import { resolveInclude } from "../scribbles/includes";
import { runGraph } from "./run-graph";
import { sourceOpener } from "./sources";
import type { PreviewSession, Project, SourceData } from "./types";

interface Work {
  request: PreviewRequest;
  where: Omit<Project, "document">;
  abort: AbortController;
}

const NO_CODE: GeneratedCode = { scribble: "", opencl: "", scribbleLines: [], openclLines: [] };
const WHOLE_PROGRAM = "graph";

function plan(
  { request, where }: Work,
  planWith: typeof planGraph<SourceData>,
  programName?: string,
): Promise<PlannedGraph<SourceData>> {
  const { document, size, frame, pointer, probe } = request;
  return planWith(where.library, document, {
    frame,
    pointer,
    // The text is of the whole graph, whatever is being looked at.
    probe: programName ? undefined : probe,
    display: size,
    pictureFormat: "srgb8",
    bake: false,
    programName,
    openSource: sourceOpener(where.directory),
  });
}

function diagnosticsOf(error: unknown): Diagnostic[] {
  if (error instanceof DiagnosticError) return [...error.diagnostics];
  const { message, stack } = error as Error;
  return [
    {
      severity: "error",
      code: "internal",
      message: `The app could not run this graph: ${message}`,
      log: stack,
    },
  ];
}

export function createPreviewSession(engine: Engine, emit: (event: PreviewEvent) => void): PreviewSession {
  const compiler = new PlanCompiler(resolveInclude);
  const { plan: replan } = new Replanner<SourceData>();
  const id = randomUUID();
  let newest: Work | undefined;
  let queue = Promise.resolve();
  let totalBuildCount = 0;

  async function run(work: Work): Promise<{ diagnostics: Diagnostic[]; report?: PreviewReport }> {
    const { revision, deviceId, epoch, frame, paused } = work.request;
    const [list, planned] = await Promise.all([engine.listDevices(), plan(work, replan)]);
    const chosen = list.devices.find((device) => device.id === deviceId) ?? list.devices[0];
    const compiled = compiler.compile(planned, chosen?.target);
    const { diagnostics } = compiled;
    if (paused) return { diagnostics };
    const job = {
      tag: revision,
      deviceId: (chosen ?? chooseDevice(list)).id,
      state: { epoch: `${id} ${epoch}`, frame },
      toViewer: true,
    };
    const result = await runGraph(engine, planned, compiled, job, {
      signal: work.abort.signal,
      onProgress: (progress) => emit({ kind: "progress", revision, ...progress }),
    });
    totalBuildCount += result?.report.totalBuildCount ?? 0;
    return {
      diagnostics: result?.warnings ?? diagnostics,
      report: result && { ...result.report, totalBuildCount },
    };
  }

  async function settle(work: Work): Promise<void> {
    if (work !== newest) return;
    const result = await run(work).catch((error: unknown) => ({
      diagnostics: diagnosticsOf(error),
      report: undefined,
    }));
    // An overtaken run that finished still has times worth showing during a drag.
    if (work === newest || result.report)
      emit({ kind: "settled", revision: work.request.revision, ...result });
  }

  return {
    request: (request, where) => {
      newest?.abort.abort();
      const work = { request, where, abort: new AbortController() };
      newest = work;
      queue = queue.then(() => settle(work));
    },
    code: async () => {
      try {
        const scribble =
          newest && (await plan(newest, planGraph, WHOLE_PROGRAM)).scribbles.get(WHOLE_PROGRAM);
        return scribble ? generatedCode(scribble, compile(scribble, { resolveInclude }).program) : NO_CODE;
      } catch (error) {
        if (error instanceof DiagnosticError) return NO_CODE;
        throw error;
      }
    },
    stop: () => {
      newest?.abort.abort();
      return engine.stop();
    },
  };
}
