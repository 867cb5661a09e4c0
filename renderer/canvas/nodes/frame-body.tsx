import clsx from "clsx";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { removeSlot } from "#shared/graph/edits/frame-sockets";
import { RAIL_WIDTH } from "#shared/graph/edits/node-size";
import { apply } from "../../state/document";
import { useCanvas } from "../canvas-state";
import { gripHeight } from "../scene/ports";
import type { NodeView } from "../scene/scene";

const INVITATIONS: Record<string, string> = {
  poem: "Drop verses here. They run for every pixel or item.",
  stanza: "Drop verses here. The stanza decides how they run.",
  passes: "Drop poems here.",
};

/** What lies under a frame's sockets and children: its rails and its slots. */
export function FrameBody({ view }: { view: NodeView }): ReactNode {
  const { id, box, slots, ports, definition, empty } = view;
  const litSlot = useCanvas(({ dropPlace }) => (dropPlace?.parent === id ? dropPlace.slot : undefined));
  const top = gripHeight(view);
  const railWidth = (side: string): number =>
    ports.some((port) => port.socket.inner && port.side === side) ? RAIL_WIDTH : 0;
  const [left, right] = [railWidth("output"), railWidth("input")];
  const removable = definition?.slots && "repeatable" in definition.slots && slots.length > 1;
  return (
    <>
      <div className="frame-top" style={{ height: top }} />
      {left > 0 && <div className="frame-rail lends" style={{ top, width: left }} />}
      {right > 0 && <div className="frame-rail takes" style={{ top, width: right }} />}
      {box.slots.map((band, index) => {
        const label = slots[index]?.label;
        return (
          <div
            key={band.id}
            className={clsx("frame-slot", band.id === litSlot && "lit")}
            data-slot={band.id}
            style={{ top: band.y, height: band.height, left }}
          >
            {label}
            {removable && (
              <button
                type="button"
                className="node-button nopan"
                aria-label={`Remove ${label}`}
                onClick={() => apply((target) => removeSlot(target, id, band.id), `Remove ${label}`)}
              >
                <X aria-hidden />
              </button>
            )}
          </div>
        );
      })}
      {empty && slots.length === 0 && (
        <p className="frame-invitation" style={{ top, left, right }}>
          {INVITATIONS[definition?.kind ?? ""]}
        </p>
      )}
    </>
  );
}
