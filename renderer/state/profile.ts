import { create } from "zustand";
import type { PreviewReport } from "#shared/protocol/preview";
import { pathsAround } from "./node-paths";

export interface NodeTime {
  /** Device time of its kernels. A group node has the total of those inside it. */
  ms: number;
  /** Of the whole frame, from 0 to 1. */
  share: number;
  /** None of its kernels ran this time. */
  cached: boolean;
}

interface ProfileState {
  /** Of the last run that finished. */
  report?: PreviewReport;
  totalMs: number;
  /** By node path. */
  byNode: ReadonlyMap<string, NodeTime>;
  /** The last request ran nothing, so the figures are for an earlier version of the graph. */
  stale: boolean;
}

export const useProfile = create<ProfileState>(() => ({ totalMs: 0, byNode: new Map(), stale: false }));

export function setReport(report: PreviewReport | undefined): void {
  const profile = report?.profile ?? [];
  const totalMs = profile.reduce((sum, { ms }) => sum + ms, 0);
  const byNode = new Map<string, NodeTime>();
  for (const kernel of profile) {
    for (const path of pathsAround(kernel.node)) {
      const before = byNode.get(path) ?? { ms: 0, cached: true };
      const ms = before.ms + kernel.ms;
      byNode.set(path, { ms, share: totalMs > 0 ? ms / totalMs : 0, cached: before.cached && kernel.cached });
    }
  }
  useProfile.setState({ report, totalMs, byNode, stale: false });
}

/** It changes with every result, so call it in the smallest component that shows it. */
export function useNodeTime(path: string): NodeTime | undefined {
  return useProfile((state) => state.byNode.get(path));
}
