import { create } from "zustand";
import { type NodeFigures, ProfileHistory, totalOf } from "#shared/profiling/history";
import type { TimelineEvent } from "#shared/protocol/engine";
import type { PoemProfile } from "#shared/protocol/preview";
import { chosenDeviceId } from "../state/devices";
import { currentDocument, useDocument } from "../state/document";
import { pathsAround } from "../state/node-paths";
import { useProfile } from "../state/profile";

/** Every run is recorded, but figures that changed more often than this could not be read. */
const PUBLISH_INTERVAL_MS = 500;

/** The key of the whole frame's figures. */
export const FRAME = "";

interface Snapshot {
  poems: readonly NodeFigures[];
  /** By path, with totals for groups, for Passes frames and for the frame. */
  byNode: ReadonlyMap<string, NodeFigures>;
}

interface FiguresState extends Snapshot {
  timeline: readonly TimelineEvent[];
  pinned?: Snapshot;
}

const NONE: FiguresState = { poems: [], byNode: new Map(), timeline: [], pinned: undefined };

export const useFigures = create<FiguresState>(() => NONE);

let history = new ProfileHistory();
let historyDevice: string | undefined;
let timer: number | undefined;
let isOverdue = false;

function snapshotOf(poems: readonly NodeFigures[]): Snapshot {
  const { nodes } = currentDocument();
  const members = new Map<string, NodeFigures[]>();
  for (const poem of poems) {
    const paths = pathsAround(poem.node);
    for (let id = nodes[paths[0] ?? ""]?.parent; id !== undefined; id = nodes[id]?.parent)
      if (nodes[id]?.type === "@passes") paths.push(id);
    for (const path of [FRAME, ...paths]) members.getOrInsert(path, []).push(poem);
  }
  return { poems, byNode: new Map([...members].map(([path, own]) => [path, totalOf(path, own)])) };
}

function publish(): void {
  const { profile = [], timeline = [] } = useProfile.getState().report ?? {};
  useFigures.setState({ ...snapshotOf(history.figures(profile)), timeline });
  isOverdue = false;
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    timer = undefined;
    if (isOverdue) publish();
  }, PUBLISH_INTERVAL_MS);
}

/** Adds runs that were made only to be timed. */
export function addRuns(runs: readonly PoemProfile[][], version: unknown): void {
  for (const profile of runs) history.record(profile, version);
  publish();
}

export function togglePin(): void {
  useFigures.setState(({ pinned, poems, byNode }) => ({
    pinned: pinned || poems.length === 0 ? undefined : { poems, byNode },
  }));
}

/** Keeps the figures up to date, until the function that it returns is called. */
export function followProfiles(): () => void {
  const stops = [
    useProfile.subscribe(({ report }, before) => {
      if (report === before.report) return;
      if (historyDevice !== chosenDeviceId())
        [history, historyDevice] = [new ProfileHistory(), chosenDeviceId()];
      if (report) history.record(report.profile, currentDocument());
      isOverdue = true;
      if (timer === undefined || !report || !before.report) publish();
    }),
    useDocument.subscribe(({ opening }, before) => {
      if (opening === before.opening) return;
      history = new ProfileHistory();
      useFigures.setState(NONE);
    }),
  ];
  publish();
  return () => {
    for (const stop of stops) stop();
  };
}
