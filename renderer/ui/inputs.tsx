import type { ReactNode } from "react";
import { DraftInput } from "../fields/draft-input";
import "../fields/fields.css";

interface TextProps {
  label: string;
  text: string | undefined;
  placeholder?: string;
  onCommit(text: string): void;
}

/** Enter or Escape leaves the field, so that Undo then takes back the edit and not the typing. */
export function leaveField(byKey: boolean): void {
  if (byKey) (document.activeElement as HTMLElement).blur();
}

export function TextInput({ label, text = "", ...rest }: TextProps): ReactNode {
  return (
    <div className="field">
      <DraftInput aria-label={label} text={text} onDone={leaveField} {...rest} />
    </div>
  );
}

/** Several lines, handed over on leaving. */
export function TextArea({ label, text = "", placeholder, onCommit }: TextProps): ReactNode {
  return (
    <textarea
      key={text}
      className="text-input text-area"
      aria-label={label}
      placeholder={placeholder}
      defaultValue={text}
      onBlur={({ target }) => target.value !== text && onCommit(target.value)}
    />
  );
}

interface SelectProps<Choice extends string> {
  label: string;
  value: Choice;
  /** Each choice's label. */
  choices: Readonly<Partial<Record<Choice, string>>>;
  onChange(value: Choice): void;
}

export function Select<Choice extends string>({
  label,
  value,
  choices,
  onChange,
}: SelectProps<Choice>): ReactNode {
  return (
    <div className="field">
      <select
        className="field-menu"
        aria-label={label}
        value={value}
        onChange={({ target }) => onChange(target.value as Choice)}
      >
        {Object.entries<string | undefined>(choices).map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
