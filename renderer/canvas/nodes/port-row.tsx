import clsx from "clsx";
import { Diamond, Eye } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { setValue } from "#shared/graph/edits/values";
import { valueAt } from "#shared/graph/keyframes";
import { TYPE_PHRASES } from "#shared/graph/socket-types";
import type { Socket } from "#shared/library/types";
import { pickFile } from "../../files/pick-file";
import { NodeValueField } from "../../results/column-field";
import { apply, gestureHandlers } from "../../state/document";
import { usePlayback } from "../../state/playback";
import { useScope } from "../../state/scope";
import { socketColor } from "../../theme/colors";
import { useCanvas, type Wiring } from "../canvas-state";
import { endOf } from "../gestures/drag-wire";
import { helpOn } from "../help/help-card";
import { SocketHelp } from "../help/help-text";
import type { Port } from "../scene/ports";
import type { NodeView } from "../scene/scene";

/** The field of an unwired input. Only one with keyframes follows the time bar. */
export function InputField({
  view,
  socket,
  labelled,
}: {
  view: NodeView;
  socket: Socket;
  labelled?: boolean;
}): ReactNode {
  const keyframed = view.node.keyframes?.[socket.key] !== undefined;
  const frame = usePlayback((state) => (keyframed ? state.frame : 0));
  const ref = { node: view.id, socket: socket.key };
  const slot = socket.inner ? -1 : view.slots.findIndex(({ id }) => id === socket.slot);
  const named = slot < 0 ? socket : { ...socket, label: `${socket.label} ${slot + 1}` };
  const label = `Change ${named.label}`;
  return (
    <>
      <NodeValueField
        node={view.id}
        labelled={labelled}
        socket={named}
        value={valueAt(view.node, socket, frame)}
        onChange={(value) =>
          apply((target) => setValue(target, ref, value, usePlayback.getState().frame), label)
        }
        onPickFile={() => pickFile(useScope.getState().scope, ref)}
        {...gestureHandlers(label)}
      />
      {keyframed && <Diamond className="port-mark" role="img" aria-label="Animated" />}
    </>
  );
}

interface PortRowProps {
  view: NodeView;
  port: Port;
  wiring: Wiring | undefined;
  probed: boolean;
  faulty: boolean;
}

function RowContent({ view, port, probed }: Pick<PortRowProps, "view" | "port" | "probed">): ReactNode {
  const { socket, side, wired, implied } = port;
  if (implied) {
    const repeatsLabel = implied.toLowerCase().endsWith(` ${socket.label.toLowerCase()}`);
    return (
      <>
        {!repeatsLabel && <span className="port-label">{socket.label}</span>}
        <span className="port-label port-implied">{implied}</span>
      </>
    );
  }
  if (side === "input" && !wired && !socket.wireOnly)
    return <InputField labelled view={view} socket={socket} />;
  return (
    <>
      {probed && <Eye className="port-mark" role="img" aria-label="Shown in the viewer" />}
      <span className="port-label">{socket.label}</span>
    </>
  );
}

function wiringState({ view, port, wiring }: PortRowProps): "start" | "legal" | "illegal" | undefined {
  if (!wiring) return undefined;
  const { node, socket, side } = wiring.fixed;
  if (side === port.side) return node === view.id && socket === port.socket.key ? "start" : "illegal";
  return wiring.check({ node: view.id, socket: port.socket.key }) ? "illegal" : "legal";
}

export function PortRow(props: PortRowProps): ReactNode {
  const { view, port, faulty } = props;
  const { socket, side, wired, x, y, width } = port;
  const isInput = side === "input";
  const { onPointerEnter, onPointerLeave, ...onKeyboard } = helpOn(isInput ? "left" : "right", () => (
    <SocketHelp socket={socket} isInput={isInput} />
  ));
  return (
    <div
      className={clsx("port nopan", side, socket.inner && "inner", faulty && "faulty")}
      data-wiring={wiringState(props)}
      style={{ left: x, top: y, width, "--socket": socketColor(socket.type) } as CSSProperties}
      onPointerEnter={onPointerEnter}
      onPointerLeave={onPointerLeave}
    >
      <button
        type="button"
        className={clsx("socket", wired && "wired", socket.whole && "whole")}
        data-type={socket.type}
        data-socket={`${side}:${socket.key}`}
        aria-label={`${socket.label} ${side}, ${TYPE_PHRASES[socket.type]}${wired ? ", wired" : ""}`}
        aria-haspopup="dialog"
        onClick={({ detail }) => detail === 0 && useCanvas.setState({ connecting: endOf(view, port) })}
        {...onKeyboard}
      />
      {!view.node.collapsed && <RowContent {...props} />}
    </div>
  );
}
