import { Command } from "cmdk";
import { Layers } from "lucide-react";
import { type ReactNode, useState } from "react";
import { groupNodes } from "#shared/graph/edits/grouping";
import { useCanvas } from "../canvas-state";
import { centreOf } from "../scene/geometry";
import { applyAndShow } from "../selection";
import { clientPosition, focusCanvas, visibleRect } from "../viewport";
import { Picker } from "./picker";

function close(): void {
  useCanvas.setState({ grouping: undefined });
  focusCanvas();
}

/** Asks for a new group's name first, since its type and its file in the library are named after it. */
export function GroupMenu({ ids }: { ids: readonly string[] }): ReactNode {
  const [typed, setTyped] = useState("");
  const name = typed.trim() || undefined;
  const centre = clientPosition(centreOf(visibleRect()));
  return (
    <Picker
      at={{ x: centre.x - 150, y: centre.y - 60 }}
      icon={Layers}
      label="Name the group"
      query={typed}
      onQueryChange={setTyped}
      onClose={close}
    >
      <Command.Item
        value="group"
        className="menu-item"
        onSelect={() => {
          close();
          applyAndShow((target) => groupNodes(target, ids, name), "Group");
        }}
      >
        <span className="truncate">{name ? `Group as “${name}”` : "Group"}</span>
        <kbd>Enter</kbd>
      </Command.Item>
    </Picker>
  );
}
