import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { CommandButton } from "../commands/command-button";
import { isCommandEnabled } from "../commands/registry";

/** Shows where the document has changed a group of the library. */
export function LibraryGroupButton(): ReactNode {
  if (!isCommandEnabled("node.library-group")) return null;
  return (
    <CommandButton
      small
      variant="outline"
      command="node.library-group"
      icon={RotateCcw}
      label="Drop this graph's changes to the group"
    >
      Use the library's
    </CommandButton>
  );
}
