import { Command } from "cmdk";
import { type ReactNode, useMemo, useState } from "react";
import { connectionCheck } from "#shared/graph/edits/can-connect";
import type { SocketEnd } from "#shared/graph/edits/edit";
import { GAP } from "#shared/graph/edits/node-size";
import { socketColor } from "../../theme/colors";
import { useCanvas } from "../canvas-state";
import { joinSockets } from "../gestures/drag-wire";
import { focusNode } from "../gestures/keyboard";
import { useScene } from "../scene/current-scene";
import { distance, shifted } from "../scene/geometry";
import { portPoint } from "../scene/ports";
import { portOf, wireId } from "../scene/scene";
import { clientPosition } from "../viewport";
import { Picker } from "./picker";
import { socketActions } from "./socket-actions";

const MAX_LISTED = 60;

/** Wiring without a pointer: the sockets that this one may be joined to, nearest first, then its other actions. */
export function ConnectMenu({ end }: { end: SocketEnd }): ReactNode {
  const scene = useScene();
  const [query, setQuery] = useState("");
  const view = scene.nodes.get(end.node);
  const port = portOf(scene, end);
  const check = useMemo(() => connectionCheck(scene.scope, end), [scene, end]);
  if (!view || !port) return null;

  const at = shifted(portPoint(port), view.box);
  const words = query.toLowerCase().split(/\s+/);
  const matches = ({ label }: { label: string }): boolean =>
    words.every((word) => label.toLowerCase().includes(word));
  const partners = [...scene.nodes.values()]
    .flatMap(({ id, label, box, ports }) =>
      ports
        .filter(({ side }) => side !== end.side)
        .map((other) => ({
          ref: { node: id, socket: other.socket.key },
          label: `${label} › ${other.socket.label}`,
          type: other.socket.type,
          gap: distance(at, shifted(portPoint(other), box)),
        })),
    )
    .filter((partner) => matches(partner) && !check(partner.ref))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, MAX_LISTED);
  const close = (): void => {
    useCanvas.setState({ connecting: undefined });
    focusNode(end.node);
  };
  const searchNew = (): void =>
    useCanvas.setState({
      search: { at: shifted(at, { x: end.side === "input" ? -GAP : GAP, y: 0 }), connect: end },
    });

  return (
    <Picker
      at={clientPosition(at)}
      label={`Connect ${port.socket.label} to`}
      query={query}
      onQueryChange={setQuery}
      onClose={close}
    >
      {partners.map(({ ref, label, type }) => (
        <Command.Item
          key={wireId(ref)}
          value={wireId(ref)}
          className="menu-item"
          onSelect={() => {
            close();
            joinSockets(end, ref);
          }}
        >
          <span className="node-icon" data-kind="host" style={{ color: socketColor(type) }} />
          <span className="truncate">{label}</span>
        </Command.Item>
      ))}
      {[{ label: "A new node…", run: searchNew }, ...socketActions(view, port)]
        .filter(matches)
        .map(({ label, run }) => (
          <Command.Item
            key={label}
            className="menu-item"
            onSelect={() => {
              if (run === searchNew) useCanvas.setState({ connecting: undefined });
              else close();
              run();
            }}
          >
            {label}
          </Command.Item>
        ))}
    </Picker>
  );
}
