import type { ReactNode } from "react";
import { CODE_SHOWN, HEADER_HEIGHT, ROW_HEIGHT } from "#shared/graph/edits/node-size";
import type { NodeView } from "../canvas/scene/scene";
import "./imported.css";

/** The start of a code node's text. The drawer's editor has all of it. */
export function CodeBody({ view: { node, ports } }: { view: NodeView }): ReactNode {
  const lines = (node.code ?? "").split("\n");
  const shown = lines.length > CODE_SHOWN.lines ? lines.slice(0, CODE_SHOWN.lines - 1) : lines;
  return (
    <pre className="code-body" style={{ top: HEADER_HEIGHT + ports.length * ROW_HEIGHT }}>
      {shown.map((line, index) => (
        <span key={index} className={line.trimStart().startsWith("//") ? "muted" : undefined}>
          {line}
        </span>
      ))}
      {shown !== lines && <span className="muted">… {lines.length - shown.length} more lines</span>}
    </pre>
  );
}
