import { Command as Cmdk } from "cmdk";
import { Search } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useRef } from "react";
import { type CommandId, MENUS, menuSections } from "#shared/protocol/commands";
import { closeDialog } from "../state/layout";
import { isCommandEnabled, runCommand } from "./registry";
import { shortcutOf } from "./shortcuts";
import "./commands.css";

/** Every typed word must occur. Names that start with the text come first. */
function score(_id: string, text: string, [label = "", ...others]: string[] = []): number {
  const query = text.trim().toLowerCase();
  const words = [label, ...others].join(" ").toLowerCase();
  if (!query.split(/\s+/).every((word) => words.includes(word))) return 0;
  return label.toLowerCase().startsWith(query) ? 1 : label.toLowerCase().includes(query) ? 0.6 : 0.3;
}

export function CommandPalette(): ReactNode {
  const chosen = useRef<CommandId>(undefined);
  const commands = MENUS.flatMap(menuSections)
    .flat()
    .filter(({ id }) => id !== "view.commands" && isCommandEnabled(id));
  return (
    <Radix.Root open onOpenChange={closeDialog}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content
          className="floating command-palette"
          aria-describedby={undefined}
          // Only now has the dialog let go of the focus, which the command may want.
          onCloseAutoFocus={() => chosen.current && runCommand(chosen.current)}
        >
          <Radix.Title className="visually-hidden">Find a command</Radix.Title>
          <Cmdk label="Find a command" filter={score} loop>
            <div className="command-search">
              <Search aria-hidden />
              <Cmdk.Input placeholder="Find a command" />
            </div>
            <Cmdk.List label="Commands">
              {commands.map(({ id, label, menu, search = "" }) => (
                <Cmdk.Item
                  key={id}
                  value={id}
                  keywords={[label, menu, search]}
                  className="menu-item"
                  onSelect={() => {
                    chosen.current = id;
                    closeDialog();
                  }}
                >
                  <span className="command-menu">{menu}</span>
                  {label}
                  <kbd>{shortcutOf(id)}</kbd>
                </Cmdk.Item>
              ))}
            </Cmdk.List>
            <Cmdk.Empty className="panel-note">No command matches that.</Cmdk.Empty>
          </Cmdk>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
