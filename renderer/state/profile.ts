import { create } from "zustand";
import type { PreviewReport } from "#shared/protocol/preview";

interface ProfileState {
  /** Of the last run that finished. */
  report?: PreviewReport;
  /** The last request ran nothing, so the figures are for an earlier version of the graph. */
  stale: boolean;
}

/** It changes with every result, so use it in the smallest component that shows it. */
export const useProfile = create<ProfileState>(() => ({ stale: false }));

export function setReport(report: PreviewReport | undefined): void {
  useProfile.setState({ report, stale: false });
}
