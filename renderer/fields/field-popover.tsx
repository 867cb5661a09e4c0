import { Popover } from "radix-ui";
import { type ReactNode, useState } from "react";

interface FieldPopoverProps {
  label: string;
  preview: ReactNode;
  children: ReactNode;
}

/** A button that opens an editor beside it. A closed one is only a button, since a canvas holds hundreds. */
export function FieldPopover({ label, preview, children }: FieldPopoverProps): ReactNode {
  const [anchor, setAnchor] = useState<HTMLButtonElement>();
  return (
    <>
      <button
        type="button"
        className="field-well"
        aria-label={label}
        aria-haspopup="dialog"
        aria-expanded={anchor !== undefined}
        onClick={({ currentTarget }) => setAnchor(anchor ? undefined : currentTarget)}
      >
        {preview}
      </button>
      {anchor && (
        <Popover.Root open onOpenChange={() => setAnchor(undefined)}>
          <Popover.Anchor virtualRef={{ current: anchor }} />
          <Popover.Portal>
            <Popover.Content
              className="field-popover floating"
              aria-label={label}
              sideOffset={6}
              collisionPadding={8}
              onEscapeKeyDown={() => anchor.focus()}
              onInteractOutside={(event) => anchor.contains(event.target as Node) && event.preventDefault()}
            >
              {children}
            </Popover.Content>
          </Popover.Portal>
        </Popover.Root>
      )}
    </>
  );
}
