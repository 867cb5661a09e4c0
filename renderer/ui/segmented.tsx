import { RadioGroup } from "radix-ui";
import type { ReactNode } from "react";

interface SegmentedProps<Choice extends string> {
  label: string;
  value: Choice | undefined;
  /** Each choice's label. */
  choices: Readonly<Record<Choice, string>>;
  onChange(value: Choice): void;
}

/** A few choices side by side, of which one is picked. */
export function Segmented<Choice extends string>({
  label,
  value,
  choices,
  onChange,
}: SegmentedProps<Choice>): ReactNode {
  return (
    <RadioGroup.Root
      className="segmented"
      aria-label={label}
      orientation="horizontal"
      value={value ?? ""}
      onValueChange={(choice) => onChange(choice as Choice)}
    >
      {Object.entries<string>(choices).map(([choice, text]) => (
        <RadioGroup.Item key={choice} value={choice}>
          {text}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
