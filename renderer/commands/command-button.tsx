import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { COMMANDS, type CommandId } from "#shared/protocol/commands";
import { Button, type ButtonProps, IconButton } from "../ui/button";
import { Tooltip } from "../ui/tooltip";
import { runCommand } from "./registry";
import { shortcutOf } from "./shortcuts";

interface CommandButtonProps extends Omit<ButtonProps, "command"> {
  command: CommandId;
  icon?: LucideIcon;
  /** In place of the command's own. */
  label?: string;
}

/** Runs a command, and shows its name and shortcut on hover. Without children it is an icon alone. */
export function CommandButton({ command, label, icon, ...props }: CommandButtonProps): ReactNode {
  const name = label ?? COMMANDS[command].label.replace("…", "");
  const onClick = (): void => runCommand(command);
  if (icon && !props.children)
    return (
      <IconButton icon={icon} label={name} shortcut={shortcutOf(command)} onClick={onClick} {...props} />
    );
  return (
    <Tooltip content={name} shortcut={shortcutOf(command)}>
      <Button variant="plain" icon={icon} onClick={onClick} {...props} />
    </Tooltip>
  );
}
