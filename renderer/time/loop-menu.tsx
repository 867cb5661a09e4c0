import { Repeat } from "lucide-react";
import type { ReactNode } from "react";
import { clearKeyframes } from "#shared/graph/edits/keyframes";
import { motionsOf } from "#shared/graph/edits/loop";
import type { SocketRef } from "#shared/graph/schema";
import type { Scope } from "#shared/graph/shape";
import { apply } from "../state/document";
import { IconButton } from "../ui/button";
import { Menu, MenuAction } from "../ui/menu";
import { MOTIONS, startLoop } from "./loop-input";

/** The button that makes a number of the open canvas move, or a gap of its width. */
export function LoopMenu({ at, label, scope }: { at: SocketRef; label: string; scope: Scope }): ReactNode {
  const motions = motionsOf(scope, at);
  if (motions.length === 0) return <span className="button-gap" />;
  const isKeyed = scope.nodes[at.node]?.keyframes?.[at.socket] !== undefined;
  const name = `Animate ${label} in a loop`;
  return (
    <Menu
      align="end"
      trigger={<IconButton small icon={Repeat} label={name} data-keyed={isKeyed || undefined} />}
    >
      {motions.map((motion) => (
        <MenuAction key={motion} {...MOTIONS[motion]} onSelect={() => startLoop(at, motion)} />
      ))}
      {isKeyed && (
        <MenuAction
          label="Hold still"
          detail="Removes its keyframes."
          onSelect={() => apply((target) => clearKeyframes(target, at), "Hold still")}
        />
      )}
    </Menu>
  );
}
