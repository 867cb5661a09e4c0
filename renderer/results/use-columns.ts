import { useEffect, useState } from "react";
import type { Nodes } from "#shared/graph/schema";
import { tableInput, tableOfColumnInput } from "#shared/table/table-node";
import { useRun } from "../preview/state";
import { useDocument } from "../state/document";
import { useScope } from "../state/scope";

/** For an input that names a Table's column: the headers of its file's numeric columns, once they are known. */
export function useColumns(id: string, key: string, isRoot = false): string[] | undefined {
  const fileIn = (nodes: Nodes): string => {
    const table = tableOfColumnInput(nodes, id, key);
    return table === undefined ? "" : tableInput(nodes, table, "file");
  };
  const atRoot = useDocument(({ document }) => (isRoot ? fileIn(document.nodes) : ""));
  const path = useScope(({ scope }) => (isRoot ? "" : fileIn(scope.nodes))) || atRoot;
  const revision = useRun((state) => (path ? state.settledRevision : 0));
  const [known, setKnown] = useState<{ path: string; headers: string[] }>();
  // A later run may have read a newer file.
  useEffect(() => {
    if (!path) return;
    let isWanted = true;
    void window.quibble.tableColumns(path).then((outcome) => {
      // The run says on the node why a file cannot be read.
      if (isWanted) setKnown({ path, headers: outcome.status === "done" ? outcome.headers : [] });
    });
    return () => {
      isWanted = false;
    };
  }, [path, revision]);
  return known?.path === path && known.headers.length > 0 ? known.headers : undefined;
}
