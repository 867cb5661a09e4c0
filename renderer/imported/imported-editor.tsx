import type { ReactNode } from "react";
import { labelOf } from "#shared/graph/checks/structure";
import { setCode } from "#shared/graph/edits/properties";
import { checkImportedCode } from "#shared/graph/imported/check-code";
import { hasEditableCode } from "#shared/graph/imported/nodes";
import { includeResolver } from "../code-editor/check-code";
import CheckedEditor from "../code-editor/checked-editor";
import { apply } from "../state/document";
import { useScope } from "../state/scope";
import { useSelection } from "../state/selection";

/** The selected node, if it is an imported one whose text can be edited. */
export function useSelectedCode(): string | undefined {
  const id = useSelection(({ ids }) => (ids.length === 1 ? ids[0] : undefined));
  return useScope(({ scope }) => (hasEditableCode(scope.nodes[id ?? ""]?.type ?? "") ? id : undefined));
}

/** Selecting a node leaves the keys with the canvas. */
const UNFOCUSED = { offset: 0, focus: false };

export function ImportedEditor({ id }: { id: string }): ReactNode {
  const { scope, target } = useScope();
  const node = scope.nodes[id];
  if (!node) return null;
  const name = labelOf(scope, id);
  const resolveInclude = includeResolver({ library: target.library, scribbles: {} });
  return (
    <CheckedEditor
      name={name}
      stored={node.code ?? ""}
      visit={UNFOCUSED}
      check={(text) => checkImportedCode(scope.nodes, id, { path: name, text }, resolveInclude)}
      onCommit={(text) => apply((now) => setCode({ ...now, group: target.group }, id, text), "Edit code")}
    />
  );
}
