import { DropdownMenu } from "radix-ui";
import { Fragment, type ReactNode, useRef } from "react";
import { wrapInStanza } from "#shared/graph/edits/move";
import { COMMANDS, type CommandId } from "#shared/protocol/commands";
import { isCommandEnabled, runCommand } from "../../commands/registry";
import { shortcutOf } from "../../commands/shortcuts";
import { type CanvasMenu, useCanvas } from "../canvas-state";
import { currentScene } from "../scene/current-scene";
import { mainOutput, selectedIds } from "../selection";
import { flowPosition, focusCanvas, notePointer } from "../viewport";
import { type Action, editAction, socketActions, viewerActions } from "./socket-actions";

type Item = Action & { shortcut?: string; disabled?: boolean };

function commandItem(id: CommandId): Item {
  return {
    label: COMMANDS[id].label,
    shortcut: shortcutOf(id),
    disabled: !isCommandEnabled(id),
    run: () => runCommand(id),
  };
}

function commands(...ids: CommandId[]): Item[] {
  return ids.filter(isCommandEnabled).map(commandItem);
}

function sectionsFor({ at, hit }: CanvasMenu): Item[][] {
  switch (hit.kind) {
    case "turn":
      return [[commandItem("node.earlier"), commandItem("node.later")]];
    case "canvas":
      return [
        commands("node.search", "node.add-note", "edit.paste"),
        commands("node.new-verse", "node.new-stanza"),
        commands("node.group", "edit.select-all", "node.tidy", "view.fit", "node.leave-group"),
        commands("edit.broken-wires", "node.library-group"),
      ];
    case "wire": {
      const search = { at: flowPosition(at.x, at.y), splice: hit.wire.to };
      return [
        [{ label: "Insert a node…", run: () => useCanvas.setState({ search }) }, ...commands("edit.delete")],
      ];
    }
    default: {
      const own = hit.port ? socketActions(hit.view, hit.port) : [];
      if (hit.kind === "socket" && own.length > 0) return [own];
      const output = hit.port?.side === "output" ? undefined : mainOutput(hit.view);
      return [
        own,
        output ? viewerActions(output) : [],
        commands(
          "node.enter-group",
          "node.edit-code",
          "node.edit-copy",
          "node.rename",
          "node.bypass",
          "node.collapse",
          "help.node",
        ),
        commands(
          "node.earlier",
          "node.later",
          "node.split",
          "node.fuse",
          "node.group",
          "node.ungroup",
          "node.save-group",
          "node.library-group",
        ),
        hit.view.definition?.kind === "poem" ? commands("run.explain-cost", "run.tune") : [],
        commands("edit.cut", "edit.copy", "edit.duplicate", "edit.delete", "edit.dissolve"),
      ];
    }
  }
}

/** The frames that could be put around the selection. */
function wrappers({ hit }: CanvasMenu): Item[] {
  const kind = hit.kind === "node" ? hit.view.definition?.kind : undefined;
  const wanted = kind === "poem" ? "passes" : kind === "verse" || kind === "stanza" ? "stanza" : undefined;
  return [...currentScene().scope.library.definitions.values()]
    .filter((definition) => definition.kind === wanted && definition.category)
    .map(({ type, label }) => ({
      ...editAction("Wrap", (target) => wrapInStanza(target, selectedIds(), type)),
      label,
    }));
}

export function ContextMenu({ menu }: { menu: CanvasMenu }): ReactNode {
  const chosen = useRef<Item>(undefined);
  const frames = wrappers(menu);
  const list = (items: Item[]): ReactNode =>
    items.map((item) => (
      <DropdownMenu.Item
        key={item.label}
        className="menu-item"
        disabled={item.disabled}
        onSelect={() => {
          chosen.current = item;
        }}
      >
        {item.label}
        {item.shortcut && <kbd>{item.shortcut}</kbd>}
      </DropdownMenu.Item>
    ));
  // Only once the menu has let go of the focus can a command take it.
  const finish = (event: Event): void => {
    event.preventDefault();
    if (document.activeElement === document.body) focusCanvas();
    if (!chosen.current) return;
    notePointer({ clientX: menu.at.x, clientY: menu.at.y });
    chosen.current.run();
  };
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={() => useCanvas.setState({ menu: undefined })}>
      <DropdownMenu.Trigger asChild>
        <button
          type="button"
          className="menu-anchor"
          tabIndex={-1}
          aria-label="Canvas menu"
          style={{ left: menu.at.x, top: menu.at.y }}
        />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="floating menu canvas-menu"
          side="right"
          align="start"
          sideOffset={2}
          collisionPadding={8}
          onCloseAutoFocus={finish}
        >
          {sectionsFor(menu)
            .filter((items) => items.length > 0)
            .map((items, index) => (
              <Fragment key={items[0]?.label}>
                {index > 0 && <DropdownMenu.Separator className="menu-separator" />}
                {list(items)}
              </Fragment>
            ))}
          {frames.length > 0 && (
            <DropdownMenu.Sub>
              <DropdownMenu.Separator className="menu-separator" />
              <DropdownMenu.SubTrigger className="menu-item">
                Wrap in<kbd>›</kbd>
              </DropdownMenu.SubTrigger>
              <DropdownMenu.Portal>
                <DropdownMenu.SubContent className="floating menu canvas-menu" collisionPadding={8}>
                  {list(frames)}
                </DropdownMenu.SubContent>
              </DropdownMenu.Portal>
            </DropdownMenu.Sub>
          )}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
