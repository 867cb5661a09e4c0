import { Check } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import "./menu.css";

interface MenuProps {
  trigger: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "start", children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="floating menu" align={align} sideOffset={4} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function MenuAction(props: { label: string; detail: string; onSelect(): void }): ReactNode {
  return (
    <DropdownMenu.Item className="menu-item" onSelect={props.onSelect}>
      <span>
        {props.label}
        <small>{props.detail}</small>
      </span>
    </DropdownMenu.Item>
  );
}

interface MenuChoicesProps<Choice extends string> {
  value: Choice | undefined;
  choices: readonly { value: Choice; label: string; detail?: string }[];
  onChange(value: Choice): void;
}

/** A section of a `Menu` in which one item is ticked. */
export function MenuChoices<Choice extends string>(props: MenuChoicesProps<Choice>): ReactNode {
  return (
    <DropdownMenu.RadioGroup value={props.value} onValueChange={(value) => props.onChange(value as Choice)}>
      {props.choices.map(({ value, label, detail }) => (
        <DropdownMenu.RadioItem key={value} value={value} className="menu-item">
          <span className="menu-tick">{value === props.value && <Check aria-hidden />}</span>
          <span>
            {label}
            {detail && <small>{detail}</small>}
          </span>
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}
