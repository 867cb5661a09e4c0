import { create } from "zustand";
import type { OutputData, RunProgress } from "#shared/protocol/engine";
import type { PreviewRequest } from "#shared/protocol/preview";
import type { Probe } from "../state/probe";

export type Size = PreviewRequest["size"];

interface RunState {
  /** While false, edits are checked and compiled but nothing runs. */
  live: boolean;
  /** How the last request ended. `unrun`: it was only checked. `empty`: it had nothing to run. */
  outcome?: "done" | "failed" | "stopped" | "unrun" | "empty";
  /** The newest request that has ended. */
  settledRevision: number;
  /** The size that an export of the last picture made has by default. A photo gives its own. */
  fullSize?: Size;
  /** Set only once work has taken long enough to be worth showing. */
  progress?: RunProgress;
}

export const useRun = create<RunState>(() => ({ live: true, settledRevision: 0 }));

interface ResultsState {
  /** The request that they answer. */
  revision: number;
  /** What the viewer shows. */
  view?: OutputData;
  /** The probe that `view` is the value of. */
  probe?: Probe;
  /** The size that the canvas was drawn at. */
  size?: Size;
  /** It is smaller than was wanted, for speed, and the full picture follows. */
  draft: boolean;
  /** The data of Output and Chart nodes. */
  outputs: readonly OutputData[];
}

export const NO_RESULTS: ResultsState = {
  revision: 0,
  view: undefined,
  probe: undefined,
  draft: false,
  outputs: [],
};

export const useResults = create<ResultsState>(() => NO_RESULTS);

interface ViewportState {
  /** The room for the picture, in device pixels. Absent until the viewer has been laid out. */
  room?: Size;
  zoomedIn: boolean;
  pointer: NonNullable<PreviewRequest["pointer"]>;
}

/** What the viewer tells the preview driver. */
export const useViewport = create<ViewportState>(() => ({
  zoomedIn: false,
  pointer: { x: 0, y: 0, pressed: false },
}));
