import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Tooltip } from "./tooltip";
import "./button.css";

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: "plain" | "outline" | "primary" | "danger";
  icon?: LucideIcon;
  small?: boolean;
}

export function Button({
  variant = "outline",
  icon: Icon,
  small,
  className,
  ...props
}: ButtonProps): ReactNode {
  return (
    <button type="button" {...props} className={clsx("button", variant, small && "small", className)}>
      {Icon && <Icon aria-hidden />}
      {props.children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, "children"> {
  icon: LucideIcon;
  /** Its accessible name and its tooltip. */
  label: string;
  shortcut?: string;
}

export function IconButton({ label, shortcut, className, ...props }: IconButtonProps): ReactNode {
  return (
    <Tooltip content={label} shortcut={shortcut}>
      <Button variant="plain" aria-label={label} {...props} className={clsx("square", className)} />
    </Tooltip>
  );
}
