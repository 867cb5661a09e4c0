import equal from "fast-deep-equal";
import { useEffect, useState } from "react";
import type { TableOutline } from "#shared/protocol/bridge";
import { useRun } from "../preview/state";

/** The headers and row names of a table's file, once they are known. An empty path has none. */
export function useTable(path: string): TableOutline | undefined {
  const revision = useRun((state) => (path ? state.settledRevision : 0));
  const [known, setKnown] = useState<{ path: string; outline?: TableOutline }>();
  // A later run may have read a newer file.
  useEffect(() => {
    if (!path) return;
    let isWanted = true;
    void window.quibble.tableColumns(path).then((outcome) => {
      // The run says on the node why a file cannot be read.
      const now = { path, outline: outcome.status === "done" ? outcome : undefined };
      if (isWanted) setKnown((before) => (equal(before, now) ? before : now));
    });
    return () => {
      isWanted = false;
    };
  }, [path, revision]);
  return known?.path === path ? known.outline : undefined;
}
