import { create } from "zustand";
import { sameResults } from "#shared/graph/edits/same-results";
import type { GraphDocument } from "#shared/graph/schema";
import type {
  AnalysisKind,
  AnalysisProgress,
  AnalysisRequest,
  AnalysisResults,
} from "#shared/protocol/analysis";
import { previewSize } from "../preview/sizes";
import { useRun, useViewport } from "../preview/state";
import { chosenDeviceId } from "../state/devices";
import { currentDocument, useDocument } from "../state/document";
import { usePlayback } from "../state/playback";
import type { Probe } from "../state/probe";
import { useSettings } from "../state/settings";

interface Details {
  poem?: string;
  probe?: Probe;
}

export interface Analysis<Kind extends AnalysisKind> extends Details {
  id: number;
  /** The graph and the device that it is of. */
  document: GraphDocument;
  deviceId: string | undefined;
  /** Either has changed since. */
  stale: boolean;
  /** Present while it runs. */
  progress?: Omit<AnalysisProgress, "id">;
  result?: AnalysisResults[Kind];
  failure?: string;
}

type Analyses = { [Kind in AnalysisKind]?: Analysis<Kind> };

/** The latest analysis of each kind. */
export const useAnalyses = create<Analyses>(() => ({}));

/** A graph that plays would compete with these for the device. */
const TIMED: readonly AnalysisKind[] = ["measure", "explain", "tune", "compare"];

let lastId = 0;

const kinds = (): AnalysisKind[] => Object.keys(useAnalyses.getState()) as AnalysisKind[];

function change(kind: AnalysisKind, id: number, changes: Partial<Analysis<AnalysisKind>>): void {
  const analysis = useAnalyses.getState()[kind];
  if (analysis?.id === id) useAnalyses.setState({ [kind]: { ...analysis, ...changes } });
}

/** Stops it if it is running, and forgets it. */
export function dismiss(kind: AnalysisKind): void {
  const analysis = useAnalyses.getState()[kind];
  if (analysis?.progress) void window.quibble.cancelAnalysis(analysis.id);
  if (analysis) useAnalyses.setState({ [kind]: undefined });
}

/** Analyses the graph as the viewer shows it, in place of any earlier analysis of the kind. */
export async function analyse<Kind extends AnalysisKind>(
  kind: Kind,
  details: Details = {},
): Promise<AnalysisResults[Kind] | undefined> {
  dismiss(kind);
  if (TIMED.includes(kind)) usePlayback.setState({ playing: false });
  const document = currentDocument();
  const { room = document, zoomedIn, pointer } = useViewport.getState();
  const subject = { id: ++lastId, document, deviceId: chosenDeviceId(), ...details };
  const { id } = subject;
  useAnalyses.setState({
    [kind]: { ...subject, stale: false, progress: { fraction: 0, activity: "Starting" } },
  });
  const size = previewSize(document, room, zoomedIn, useRun.getState().fullSize);
  const request = { ...subject, kind, size, pointer, frame: usePlayback.getState().frame } as AnalysisRequest;
  const outcome = await window.quibble
    .analyse(request)
    .catch(({ message }: Error) => ({ status: "failed", message }) as const);
  if (useAnalyses.getState()[kind]?.id !== id) return undefined;
  if (outcome.status === "done") change(kind, id, { progress: undefined, result: outcome.result });
  else if (outcome.status === "failed") change(kind, id, { progress: undefined, failure: outcome.message });
  else useAnalyses.setState({ [kind]: undefined });
  return outcome.status === "done" ? (outcome.result as AnalysisResults[Kind]) : undefined;
}

function markStale(): void {
  for (const kind of kinds()) {
    const analysis = useAnalyses.getState()[kind];
    if (!analysis) continue;
    const isOtherGraph = kind !== "bandwidth" && !sameResults(analysis.document, currentDocument());
    const stale = isOtherGraph || (kind !== "compare" && analysis.deviceId !== chosenDeviceId());
    if (stale !== analysis.stale) change(kind, analysis.id, { stale });
  }
}

/** Follows progress and edits, until the function that it returns is called. */
export function followAnalyses(): () => void {
  const stops = [
    window.quibble.on("analysis-progress", ({ id, ...progress }) => {
      for (const kind of kinds()) if (useAnalyses.getState()[kind]?.progress) change(kind, id, { progress });
    }),
    useDocument.subscribe(({ opening }, before) => {
      if (opening === before.opening) markStale();
      else for (const kind of kinds()) if (kind !== "bandwidth") dismiss(kind);
    }),
    useSettings.subscribe(markStale),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
