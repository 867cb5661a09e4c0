import { Handle, Position } from "@xyflow/react";
import clsx from "clsx";
import { type CSSProperties, type FocusEvent, memo, type ReactNode } from "react";
import { isGroupEdge } from "#shared/graph/checks/structure";
import { showsCode } from "#shared/graph/imported/nodes";
import { CodeBody } from "../../imported/code-body";
import { NodeMarks } from "../../profiler/node-marks";
import { NodeResult } from "../../results/node-result";
import { useNodeDiagnostics } from "../../state/diagnostics";
import { useProbe } from "../../state/probe";
import { useScope } from "../../state/scope";
import { useSelection } from "../../state/selection";
import { useCanvas } from "../canvas-state";
import { tintOf } from "../help/help-text";
import type { NodeView } from "../scene/scene";
import { revealNodes, selectedIds, selectNodes } from "../selection";
import { worstOf } from "./badges";
import { FrameBody } from "./frame-body";
import { NodeHeader } from "./node-header";
import { NoteBody } from "./note-body";
import { PortRow } from "./port-row";
import "./nodes.css";
import "./frames.css";
import "./sockets.css";

function Card({ view }: { view: NodeView }): ReactNode {
  const { id, node, definition, label, ports, open } = view;
  const path = useScope((state) => [...state.path, id].join("/"));
  const selected = useSelection((state) => state.ids.includes(id));
  const wiring = useCanvas((state) => state.wiring);
  const isDropTarget = useCanvas((state) => state.dropPlace?.parent === id);
  const probed = useProbe(({ probe }) => (probe?.node === path ? probe.socket : undefined));
  const diagnostics = useNodeDiagnostics(path);
  const problem = worstOf(diagnostics);
  const isNote = node.type === "@note";

  const followKeyboard = ({ target, currentTarget }: FocusEvent): void => {
    if (target !== currentTarget) return;
    if (!selectedIds().includes(id)) selectNodes([id]);
    revealNodes([id]);
  };

  return (
    // biome-ignore lint/a11y/useSemanticElements: a node is no form, and a fieldset cannot be laid out as one
    <div
      role="group"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: focusing a node selects it
      tabIndex={0}
      aria-roledescription={definition?.kind === "host" ? "node" : (definition?.kind ?? "missing node")}
      aria-label={label}
      aria-current={selected}
      data-node={id}
      data-problem={problem?.severity}
      className={clsx("node", open ? "frame" : "card nopan", {
        note: isNote,
        missing: !definition,
        grouped: definition?.kind === "group",
        collapsed: node.collapsed,
        bypassed: node.bypassed,
        lit: isDropTarget,
      })}
      style={{ "--tint": isNote ? "var(--hue-yellow)" : tintOf(definition) } as CSSProperties}
      onFocus={followKeyboard}
    >
      {open && <FrameBody view={view} />}
      <NodeHeader view={view} path={path} diagnostics={diagnostics} />
      <NodeMarks path={path} isOpenPoem={open && definition?.kind === "poem"} />
      {isNote && !node.collapsed && <NoteBody view={view} />}
      {showsCode(node.type) && !node.collapsed && <CodeBody view={view} />}
      {ports.map((port) => (
        <PortRow
          key={`${port.side}:${port.socket.key}`}
          view={view}
          port={port}
          wiring={wiring}
          probed={port.side === "output" && port.socket.key === probed}
          faulty={diagnostics.some((each) => each.node === path && each.socket === port.socket.key)}
        />
      ))}
      {!node.collapsed && <NodeResult path={path} type={node.type} />}
      {isGroupEdge(node.type) && !node.collapsed && (
        <p className="node-footer">Drop a wire here to add one</p>
      )}
      {problem?.severity === "error" && <p className="node-problem">{problem.message}</p>}
      {/* Wires know their sockets' offsets, so React Flow needs only the corner to count them from. */}
      <Handle type="source" position={Position.Right} isConnectable={false} />
      <Handle type="target" position={Position.Left} isConnectable={false} />
    </div>
  );
}

/** React Flow passes the position too, which must not draw a dragged node's contents again. */
export const NodeCard = memo(
  ({ data }: { data: { view: NodeView } }) => <Card view={data.view} />,
  (before, after) => before.data.view === after.data.view,
);
