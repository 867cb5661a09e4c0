import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService, indentUnit } from "@codemirror/language";
import { lintKeymap, setDiagnostics, type Diagnostic as Underline } from "@codemirror/lint";
import { type Extension, Prec, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, tooltips } from "@codemirror/view";
import {
  type ReactNode,
  type Ref,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
} from "react";
import type { Diagnostic } from "#shared/scribble/types";
import { CODE_SETUP } from "../code/editor-setup";
import { useLibrary } from "../state/library";
import { scribbleCompletions } from "./completion";

const INDENT = 4;

/** By braces alone, since the C++ grammar loses its way in a scribble's signatures and calls. */
const indentByBraces = indentService.of((context, position) => {
  const above = context.state
    .sliceDoc(0, position)
    .trimEnd()
    .replace(/^[\s\S]*\n/, "");
  const opens = /\{\s*(\/\/.*)?$/.test(above);
  const closes = /^\s*\}/.test(context.textAfterPos(position));
  const column = context.countColumn(above, above.search(/\S|$/));
  return Math.max(0, column + INDENT * (Number(opens) - Number(closes)));
});

const EDITING: Extension = [
  history(),
  highlightActiveLine(),
  bracketMatching(),
  closeBrackets(),
  indentOnInput(),
  indentByBraces,
  indentUnit.of(" ".repeat(INDENT)),
  autocompletion({ override: [scribbleCompletions(() => useLibrary.getState().library)], icons: false }),
  // The drawer would clip them.
  tooltips({ parent: document.body }),
  Prec.high(keymap.of(closeBracketsKeymap)),
  keymap.of([
    { key: "Tab", run: acceptCompletion },
    indentWithTab,
    ...historyKeymap,
    ...lintKeymap,
    ...defaultKeymap,
  ]),
];

function underline({ severity, message, hint, location }: Diagnostic, length: number): Underline {
  const [from = 0, to = 0] = [location?.start, location?.end].map((offset) => Math.min(offset ?? 0, length));
  return { from, to: Math.max(from, to), severity, message: hint ? `${message}\n${hint}` : message };
}

export interface TextEditorHandle {
  goTo(offset: number, options: { focus: boolean }): void;
}

interface TextEditorProps {
  ref: Ref<TextEditorHandle>;
  label: string;
  /** With `\n` for every line end. */
  text: string;
  /** About `text`. While there is no list, the last one's marks move with the typing. */
  problems: readonly Diagnostic[] | undefined;
  onChange(text: string): void;
  onBlur(): void;
}

export function TextEditor({ ref, label, text, problems, onChange, onBlur }: TextEditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const changed = useEffectEvent(onChange);
  const blurred = useEffectEvent(onBlur);

  useLayoutEffect(() => {
    const view = new EditorView({
      parent: host.current as HTMLElement,
      extensions: [
        CODE_SETUP,
        EDITING,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.domEventHandlers({ blur: () => blurred() }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          const isTyped = !transactions.some((each) => each.annotation(Transaction.remote));
          if (docChanged && isTyped) changed(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [label]);

  // Not deferred: a key could come in between, and `text` would then be older than the editor's own.
  useLayoutEffect(() => {
    const view = editor.current as EditorView;
    const { doc } = view.state;
    if (doc.toString() !== text) {
      view.dispatch({
        changes: { from: 0, to: doc.length, insert: text },
        annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
      });
    }
    const underlines = problems?.map((problem) => underline(problem, text.length));
    if (underlines) view.dispatch(setDiagnostics(view.state, underlines));
  }, [text, problems]);

  useImperativeHandle(ref, () => ({
    goTo(offset, { focus }): void {
      const view = editor.current as EditorView;
      const anchor = Math.min(offset, view.state.doc.length);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      if (focus) view.focus();
    },
  }));

  return <div ref={host} className="editor-text" />;
}
