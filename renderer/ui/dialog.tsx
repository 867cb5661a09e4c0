import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "./button";
import "./dialog.css";

interface DialogProps {
  title: string;
  description?: string;
  className?: string;
  /** Buttons, along the bottom. */
  footer?: ReactNode;
  /** Work is under way that closing would hide. */
  locked?: boolean;
  onClose(): void;
  children?: ReactNode;
}

/** A modal dialog, open for as long as it is mounted. */
export function Dialog({
  title,
  description,
  className,
  footer,
  locked,
  onClose,
  children,
}: DialogProps): ReactNode {
  return (
    <Radix.Root open onOpenChange={locked ? undefined : onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content className={clsx("floating dialog", className)}>
          <div className="dialog-heading">
            <Radix.Title>{title}</Radix.Title>
            <Radix.Description className="muted">{description}</Radix.Description>
          </div>
          {children && <div className="dialog-body">{children}</div>}
          {footer && <div className="dialog-footer">{footer}</div>}
          <Radix.Close asChild>
            <Button
              variant="plain"
              icon={X}
              aria-label="Close"
              disabled={locked}
              className="square dialog-close"
            />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
