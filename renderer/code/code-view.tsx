import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { CODE_SETUP } from "./editor-setup";

/** Lines count from 1, and both ends are included. */
export interface LineRange {
  first: number;
  last: number;
}

const LINKED_LINE = Decoration.line({ class: "code-linked-line" });
const markLines = StateEffect.define<readonly number[]>();

const markedLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes, newDoc }) {
    const lines = effects.find((effect) => effect.is(markLines))?.value;
    if (!lines) return marks.map(changes);
    return Decoration.set(
      lines.map((line: number) => LINKED_LINE.range(newDoc.line(line).from)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Replaces only what differs, so that the reader keeps their place while a number changes. */
function showText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  const shorter = Math.min(old.length, text.length);
  let start = 0;
  let tail = 0;
  while (start < shorter && old[start] === text[start]) start++;
  while (start + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from: start, to: old.length - tail, insert: text.slice(start, text.length - tail) },
  });
}

interface CodeViewProps {
  label: string;
  text: string;
  highlighted?: readonly LineRange[];
  /** The line to open at, while none is highlighted. */
  startLine?: number;
  /** When it changes, the highlighted lines are brought into view. */
  subject?: unknown;
  /** The user put the cursor on a line. */
  onLine?(line: number): void;
}

export default function CodeView({
  label,
  text,
  highlighted,
  startLine,
  subject,
  onLine,
}: CodeViewProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const shownSubject = useRef<unknown>(undefined);
  const pickLine = useEffectEvent((line: number) => onLine?.(line));

  useEffect(() => {
    const view = new EditorView({
      parent: host.current as HTMLElement,
      extensions: [
        CODE_SETUP,
        markedLines,
        EditorState.readOnly.of(true),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ transactions, state: { doc, selection } }) => {
          if (transactions.some((each) => each.isUserEvent("select")) && selection.main.empty) {
            pickLine(doc.lineAt(selection.main.head).number);
          }
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [label]);

  useEffect(() => {
    const view = editor.current as EditorView;
    showText(view, text.replaceAll("\r\n", "\n"));
    const { doc } = view.state;
    const lines = (highlighted ?? []).flatMap(({ first, last }) =>
      Array.from({ length: Math.min(last, doc.lines) - first + 1 }, (_, offset) => first + offset),
    );
    view.dispatch({ effects: markLines.of([...new Set(lines)]) });
    const first = lines[0] ?? (shownSubject.current === undefined ? startLine : undefined);
    if (first === undefined) return;
    if (subject !== shownSubject.current && !view.hasFocus) {
      view.dispatch({
        effects: EditorView.scrollIntoView(doc.line(Math.min(first, doc.lines)).from, {
          y: "start",
          yMargin: 40,
        }),
      });
    }
    shownSubject.current = subject;
  }, [text, highlighted, startLine, subject]);

  return <div ref={host} className="code-view" />;
}
