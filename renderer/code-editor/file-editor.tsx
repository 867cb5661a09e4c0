import { CircleAlert, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { outline } from "#shared/scribble/outline";
import type { Diagnostic } from "#shared/scribble/types";
import { useDiagnostics } from "../state/diagnostics";
import { currentDocument, useDocument } from "../state/document";
import { useLibrary } from "../state/library";
import { checkCode } from "./check-code";
import { commitText, type EditedFile, useEditor } from "./state";
import { TextEditor, type TextEditorHandle } from "./text-editor";

const CHECK_AFTER_MS = 200;
/** Text with a fault waits longer, so that the picture and the sockets stay while a line is being typed. */
const COMMIT_FAULTY_AFTER_MS = 2500;

function check(path: string, text: string): Diagnostic[] {
  const around = { library: useLibrary.getState().base, scribbles: currentDocument().scribbles };
  return checkCode({ path, text }, around).map((problem) =>
    problem.location?.file === path ? problem : { ...problem, location: undefined },
  );
}

function ProblemLines({ problems, onPick }: { problems: Diagnostic[]; onPick(offset: number): void }): ReactNode {
  return (
    <ul className="editor-problems" aria-label="Problems in this code">
      {problems.map(({ severity, message, hint, location }, index) => {
        const Icon = severity === "error" ? CircleAlert : TriangleAlert;
        return (
          <li key={index} className="problem" data-severity={severity}>
            <button type="button" className="problem-line" onClick={() => onPick(location?.start ?? 0)}>
              <Icon aria-label={severity} role="img" />
              <span className="problem-text">
                {message} {hint && <span className="muted">{hint}</span>}
              </span>
              {location && <span className="muted figures">line {location.line}</span>}
            </button>
          </li>
        );
      })}
    </ul>
  );
}

/** One scribble, checked as it is typed and put into the document whenever the typing pauses. */
export function FileEditor({ file }: { file: EditedFile }): ReactNode {
  const { name } = file;
  const stored = useDocument(({ document }) => document.scribbles?.[name]) ?? file.libraryText ?? "";
  const opening = useRef(useDocument.getState().opening);
  const [draft, setDraft] = useState<string>();
  const text = draft ?? stored.replace(/\r\n?/g, "\n");
  const [checked, setChecked] = useState(() => ({ text, problems: check(name, text) }));
  const editor = useRef<TextEditorHandle>(null);

  // Only the driver knows of wrong types and misspelt functions.
  const fromRun = useDiagnostics(({ all }) => all);
  const problems = useMemo(() => {
    if (checked.problems.length > 0 || draft !== undefined) return checked.problems;
    const here = fromRun.filter(({ location }) => location?.file === name);
    return [...new Map(here.map((problem) => [`${problem.location?.start} ${problem.code}`, problem])).values()];
  }, [checked, fromRun, draft, name]);

  const commit = (): void => {
    if (draft === undefined || opening.current !== useDocument.getState().opening) return;
    commitText(file, draft);
    setDraft(undefined);
  };
  const commitLater = useEffectEvent(commit);
  useEffect(() => () => commitLater(), []);

  useEffect(() => {
    let timer = setTimeout(() => {
      const found = check(name, text);
      setChecked({ text, problems: found });
      timer = setTimeout(() => commitLater(), found.length > 0 ? COMMIT_FAULTY_AFTER_MS : 0);
    }, CHECK_AFTER_MS);
    return () => clearTimeout(timer);
  }, [name, text]);

  const show = useEffectEvent(({ definition }: EditedFile): void => {
    const wanted = outline({ path: name, text }).items.find(({ names }) => names[0] === definition);
    const place = problems.find(({ location }) => location) ?? wanted;
    editor.current?.goTo(place?.location?.start ?? 0, { focus: useEditor.getState().wantsFocus });
    useEditor.setState({ wantsFocus: false });
  });
  useEffect(() => show(file), [file]);

  return (
    <>
      <TextEditor
        ref={editor}
        label={`Code of ${name}`}
        text={text}
        problems={checked.text === text ? problems : undefined}
        // At once, or the next key could arrive before this one's text comes back as `text`.
        onChange={(typed) => queueMicrotask(() => flushSync(() => setDraft(typed)))}
        onBlur={commit}
      />
      {problems.length > 0 && (
        <ProblemLines problems={problems} onPick={(offset) => editor.current?.goTo(offset, { focus: true })} />
      )}
    </>
  );
}
