import { Command } from "cmdk";
import { type LucideIcon, Search } from "lucide-react";
import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import type { Point } from "#shared/graph/edits/edit";
import "./menus.css";

interface PickerProps {
  /** In window pixels. */
  at: Point;
  label: string;
  icon?: LucideIcon;
  query: string;
  onQueryChange: (query: string) => void;
  onHighlight?: (value: string) => void;
  highlighted?: string;
  onClose: () => void;
  footer?: ReactNode;
  children: ReactNode;
}

/** A list to search, opened at a point. Its owner does the filtering. */
export function Picker({
  at,
  label,
  icon: Icon = Search,
  query,
  onQueryChange,
  highlighted,
  onHighlight,
  onClose,
  footer,
  children,
}: PickerProps): ReactNode {
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor virtualRef={{ current: { getBoundingClientRect: () => new DOMRect(at.x, at.y) } }} />
      <Popover.Portal>
        <Popover.Content
          className="floating picker"
          aria-label={label}
          side="right"
          align="start"
          alignOffset={-18}
          collisionPadding={8}
          onCloseAutoFocus={(event) => event.preventDefault()}
        >
          <Command label={label} shouldFilter={false} loop value={highlighted} onValueChange={onHighlight}>
            <div className="picker-search">
              <Icon aria-hidden />
              <Command.Input placeholder={label} value={query} onValueChange={onQueryChange} />
            </div>
            <Command.List label={label}>{children}</Command.List>
            <Command.Empty className="picker-footer">Nothing matches. Try other words.</Command.Empty>
          </Command>
          {footer && <div className="picker-footer">{footer}</div>}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
