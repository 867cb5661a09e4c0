import type { ReactNode } from "react";
import { MENUS, menuSections } from "#shared/protocol/commands";
import { closeDialog } from "../state/layout";
import { Dialog } from "../ui/dialog";
import { shortcutOf } from "./shortcuts";
import "./commands.css";

export function ShortcutsDialog(): ReactNode {
  return (
    <Dialog
      title="Keyboard shortcuts"
      description="While you type in a field, only saving, closing and stopping act."
      className="shortcuts-dialog"
      onClose={closeDialog}
    >
      <div className="shortcut-columns">
        {MENUS.map((menu) => (
          <div key={menu}>
            <h3 className="eyebrow">{menu}</h3>
            <dl>
              {menuSections(menu)
                .flat()
                .filter(({ keys }) => keys)
                .map(({ id, label }) => (
                  <div key={id}>
                    <dt>{label.replace("…", "")}</dt>
                    <dd>
                      <kbd>{shortcutOf(id)}</kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </div>
        ))}
      </div>
    </Dialog>
  );
}
