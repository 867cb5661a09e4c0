import type { ReactNode } from "react";
import type { NodeDefinition } from "#shared/library/types";
import { tintOf } from "../canvas/help/help-text";
import "./node-icon.css";

/** A node in miniature: filled for a verse, hollow for a frame, stacked for a group, round outside poems. */
export function NodeIcon({ definition }: { definition: NodeDefinition }): ReactNode {
  return <span className="node-icon" data-kind={definition.kind} style={{ color: tintOf(definition) }} />;
}
