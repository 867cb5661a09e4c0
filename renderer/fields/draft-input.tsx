import clsx from "clsx";
import { type ComponentProps, type ReactNode, useId, useRef, useState } from "react";

interface DraftInputProps extends Omit<ComponentProps<"input">, "value"> {
  text: string;
  /** What is wrong with the text, shown under it. */
  findMistake?: (text: string) => string | undefined;
  /** Text with a mistake is never handed over, and the mistake shows only once Enter is pressed. */
  strict?: boolean;
  onCommit: (text: string) => void;
  /** Typing has ended, with or without a change. */
  onDone?: (byKey: boolean) => void;
}

/** A text box that hands over its text on Enter or on leaving, and forgets it on Escape. */
export function DraftInput({
  text,
  findMistake,
  strict,
  onCommit,
  onDone,
  className,
  ...input
}: DraftInputProps): ReactNode {
  const [draft, setDraft] = useState<string>();
  const [refused, setRefused] = useState(false);
  // A box that is removed on Enter or Escape is then blurred too.
  const settled = useRef(false);
  const mistakeId = useId();
  const mistake = findMistake?.(draft ?? text);
  const shown = draft !== undefined && (!strict || refused) ? mistake : undefined;

  const finish = (keep: boolean, byKey: boolean): void => {
    if (settled.current) return;
    settled.current = byKey;
    if (keep && draft !== undefined && draft !== text && !(strict && mistake)) onCommit(draft);
    setDraft(undefined);
    onDone?.(byKey);
  };

  return (
    <span className={clsx("field-typing", className)}>
      <input
        spellCheck={false}
        {...input}
        value={draft ?? text}
        aria-invalid={mistake !== undefined && (!strict || refused)}
        aria-describedby={shown && mistakeId}
        onChange={(event) => {
          settled.current = false;
          setRefused(false);
          setDraft(event.target.value);
        }}
        onBlur={() => finish(true, false)}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
          event.preventDefault();
          event.stopPropagation();
          if (event.key === "Enter" && strict && mistake) setRefused(true);
          else finish(event.key === "Enter", true);
        }}
      />
      {shown && (
        <span id={mistakeId} role="alert" className="field-mistake">
          {shown}
        </span>
      )}
    </span>
  );
}
