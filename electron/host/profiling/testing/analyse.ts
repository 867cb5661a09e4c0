import type { GraphDocument, SocketRef } from "#shared/graph/schema";
import type { AnalysisKind, AnalysisRequest, AnalysisResults } from "#shared/protocol/analysis";
import type { TestEngine } from "../../engine/testing/engine";
import { assetsDirectory } from "../../paths";
import { library, type NodeSketch, sketch } from "../../pipeline/testing/graphs";
import { type AnalystOptions, createAnalyst } from "../analyst";

type Details = Partial<Pick<AnalysisRequest, "size" | "frame">> & { poem?: string; probe?: SocketRef };

/** An analyst on an engine that outlives it. Requests are at the document's own size unless they say otherwise. */
export function analystOn(engine: TestEngine, options: Partial<AnalystOptions> = {}) {
  const analyst = createAnalyst({
    startEngine: () => ({ ...engine, dispose: async () => {} }),
    onProgress: () => {},
    ...options,
  });
  const analyse = <Kind extends AnalysisKind>(kind: Kind, document: GraphDocument, details: Details = {}) => {
    const size = { width: document.width, height: document.height };
    const request = { id: 1, kind, document, size, frame: 0, deviceId: engine.deviceId, ...details };
    const project = { document, library, directory: `${assetsDirectory}/examples` };
    return analyst.run(request as AnalysisRequest, project) as Promise<AnalysisResults[Kind]>;
  };
  return { analyse, cancel: analyst.cancel };
}

/** A formula of `v` that takes `depth` sines in a row. */
const sines = (depth: number): string => `${"sin(".repeat(depth)}v${"+1)".repeat(depth)}`;

/** A poem of `length` formulas `n0`, `n1`… in a row, of which the one at `planted` does many times the work. */
export function chainWithPlanted(length: number, planted: number, width = 640): GraphDocument {
  const links = Array.from({ length }, (_, index): [string, NodeSketch] => [
    `n${index}`,
    [
      "@formula",
      "poem",
      { formula: sines(index === planted ? 16 : 1), v: index ? `<n${index - 1}.result` : "<start.value" },
    ],
  ]);
  return sketch(
    {
      poem: ["@poem"],
      start: ["gradient", "poem"],
      ...Object.fromEntries(links),
      viewer: ["@viewer", undefined, { picture: `<n${length - 1}.result` }],
    },
    { width, height: (width * 9) / 16 },
  );
}
