import type { Nodes } from "#shared/graph/schema";
import { tableInput, tableOfColumnInput } from "#shared/table/table-node";
import { useDocument } from "../state/document";
import { useScope } from "../state/scope";
import { useTable } from "./use-table";

/** For an input that names a Table's column: the headers of its file's numeric columns, once they are known. */
export function useColumns(id: string, key: string, isRoot = false): string[] | undefined {
  const fileIn = (nodes: Nodes): string => {
    const table = tableOfColumnInput(nodes, id, key);
    return table === undefined ? "" : tableInput(nodes, table, "file");
  };
  const atRoot = useDocument(({ document }) => (isRoot ? fileIn(document.nodes) : ""));
  const path = useScope(({ scope }) => (isRoot ? "" : fileIn(scope.nodes))) || atRoot;
  const headers = useTable(path)?.headers;
  return headers?.length ? headers : undefined;
}
