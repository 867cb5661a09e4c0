import { create } from "zustand";
import type { DocumentStatus, ExampleInfo, OpenedDocument, RecentFile } from "#shared/protocol/bridge";

interface SessionState extends Pick<OpenedDocument, "recovered" | "paused" | "warnings" | "faulty"> {
  status: DocumentStatus;
  examples: readonly ExampleInfo[];
  recentFiles: readonly RecentFile[];
  /** Why the last save failed. */
  saveError?: string;
}

/** What the main process says about the window's document and its surroundings. */
export const useSession = create<SessionState>(() => ({
  status: { name: "Untitled", edited: false, changedOnDisk: false },
  recovered: false,
  warnings: [],
  examples: [],
  recentFiles: [],
}));
