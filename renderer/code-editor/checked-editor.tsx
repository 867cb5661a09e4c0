import { CircleAlert, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Diagnostic } from "#shared/scribble/types";
import { useDiagnostics } from "../state/diagnostics";
import { useDocument } from "../state/document";
import { TextEditor, type TextEditorHandle } from "./text-editor";
import "../drawer/problems.css";
import "./code-editor.css";

const CHECK_AFTER_MS = 200;
/** Text with a fault waits longer, so that the picture and the sockets stay while a line is being typed. */
const COMMIT_FAULTY_AFTER_MS = 2500;

interface StatusProps {
  problems: readonly Diagnostic[];
  onPick(offset: number): void;
}

/** Always there and of one height, so that the text does not move under the typing. */
function Status({ problems: [first, ...more], onPick }: StatusProps): ReactNode {
  const Icon = first?.severity === "error" ? CircleAlert : TriangleAlert;
  const words = first && `${first.message.replace(/\.?$/, ".")} ${first.hint ?? ""}`;
  return (
    <div className="editor-status problem" role="status" data-severity={first?.severity}>
      {first ? (
        <button
          type="button"
          className="problem-line"
          title={words}
          onClick={() => onPick(first.location?.start ?? 0)}
        >
          <Icon aria-label={first.severity} role="img" />
          <span className="spacer truncate">{words}</span>
          <span className="muted figures">
            {first.location && `line ${first.location.line}`}
            {more.length > 0 && `, and ${more.length} more`}
          </span>
        </button>
      ) : (
        <p className="problem-line muted">No problems.</p>
      )}
    </div>
  );
}

interface CheckedEditorProps {
  name: string;
  /** The text as the document has it. */
  stored: string;
  /** Only problems in the file called `name` are underlined. */
  check(text: string): Diagnostic[];
  onCommit(text: string): void;
  /** Each new one puts the cursor at the first problem, or else at `offset`. */
  visit?: { offset: number; focus: boolean };
}

const FIRST_VISIT = { offset: 0, focus: true };

/** Code that is checked as it is typed, and handed on when the typing pauses or the focus leaves. */
export default function CheckedEditor({
  name,
  stored,
  check,
  onCommit,
  visit = FIRST_VISIT,
}: CheckedEditorProps): ReactNode {
  const opening = useRef(useDocument.getState().opening);
  const [draft, setDraft] = useState<string>();
  const text = draft ?? stored.replace(/\r\n?/g, "\n");
  const [checked, setChecked] = useState(() => ({ text, problems: check(text) }));
  const editor = useRef<TextEditorHandle>(null);

  // Only the driver knows of wrong types and misspelt functions.
  const fromRun = useDiagnostics(({ all }) => all);
  const problems = useMemo(() => {
    const isHere = ({ location }: Diagnostic): boolean => location?.file === name;
    if (checked.problems.length > 0 || draft !== undefined)
      return checked.problems.map((problem) =>
        isHere(problem) ? problem : { ...problem, location: undefined },
      );
    const once = new Map(
      fromRun.filter(isHere).map((problem) => [`${problem.location?.start} ${problem.code}`, problem]),
    );
    return [...once.values()];
  }, [checked, fromRun, draft, name]);

  const commit = (): void => {
    // What was typed for one document must not land in the next.
    if (draft === undefined || opening.current !== useDocument.getState().opening) return;
    onCommit(draft);
    setDraft(undefined);
  };
  const commitLatest = useEffectEvent(commit);
  const checkLatest = useEffectEvent(check);
  useEffect(() => () => commitLatest(), []);

  useEffect(() => {
    let timer = setTimeout(() => {
      const found = checkLatest(text);
      setChecked({ text, problems: found });
      timer = setTimeout(() => commitLatest(), found.length > 0 ? COMMIT_FAULTY_AFTER_MS : 0);
    }, CHECK_AFTER_MS);
    return () => clearTimeout(timer);
  }, [text]);

  const firstProblem = useEffectEvent(() => problems.find(({ location }) => location)?.location?.start);
  useEffect(() => editor.current?.goTo(firstProblem() ?? visit.offset, visit), [visit]);

  return (
    <div className="checked-editor">
      <TextEditor
        ref={editor}
        label={`Code of ${name}`}
        text={text}
        problems={checked.text === text ? problems : undefined}
        // At once, or the next key could arrive before this one's text comes back as `text`.
        onChange={(typed) => queueMicrotask(() => flushSync(() => setDraft(typed)))}
        onBlur={commit}
      />
      <Status problems={problems} onPick={(offset) => editor.current?.goTo(offset, { focus: true })} />
    </div>
  );
}
