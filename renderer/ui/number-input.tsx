import type { ReactNode } from "react";
import { formatCount } from "#shared/graph/file/limits";
import { parseTypedNumber, type TypedNumber } from "#shared/graph/typed-number";
import { DraftInput } from "../fields/draft-input";
import { leaveField } from "./inputs";

interface NumberInputProps {
  label: string;
  value: number | undefined;
  min?: number;
  max?: number;
  whole?: boolean;
  onChange(value: number): void;
}

/** A number that is typed rather than dragged, such as a size or the end of a range. */
export function NumberInput({ label, value, min, max, whole, onChange }: NumberInputProps): ReactNode {
  const read = (text: string): TypedNumber => {
    const typed = parseTypedNumber(text);
    if ("error" in typed) return typed;
    if (min !== undefined && typed.value < min) return { error: `${label} is at least ${formatCount(min)}.` };
    if (max !== undefined && typed.value > max) return { error: `${label} is at most ${formatCount(max)}.` };
    return whole ? { value: Math.round(typed.value) } : typed;
  };
  const text = String(value ?? "");
  return (
    <div className="field">
      <DraftInput
        strict
        onDone={leaveField}
        aria-label={label}
        text={text}
        findMistake={(draft) => {
          const typed = read(draft);
          return draft !== text && "error" in typed ? typed.error : undefined;
        }}
        onFocus={(event) => event.target.select()}
        onCommit={(draft) => {
          const typed = read(draft);
          if ("value" in typed) onChange(typed.value);
        }}
      />
    </div>
  );
}
