import type { ReactNode } from "react";
import type { FaultyScribble } from "#shared/protocol/bridge";
import { compile } from "#shared/scribble/compile";
import type { Diagnostic } from "#shared/scribble/types";
import { includeResolver } from "../code-editor/check-code";
import CheckedEditor from "../code-editor/checked-editor";
import { useLibrary } from "../state/library";
import { useSession } from "../state/session";

function check({ path, includes }: FaultyScribble, text: string): Diagnostic[] {
  const fromLibrary = includeResolver({ library: useLibrary.getState().base, scribbles: {} });
  const { diagnostics } = compile(
    { path, text },
    {
      resolveInclude: (written, from) =>
        includes.find((each) => each.written === written && each.from === from)?.file ??
        fromLibrary(written, from),
    },
  );
  // The editor cannot point into another file, so the message must.
  return diagnostics.map(({ location, message, ...rest }) => ({
    ...rest,
    location,
    message:
      location && location.file !== path ? `${location.file}, line ${location.line}: ${message}` : message,
  }));
}

export default function FaultyScribbleEditor({ faulty }: { faulty: FaultyScribble }): ReactNode {
  return (
    <CheckedEditor
      name={faulty.path}
      stored={faulty.text}
      check={(text) => check(faulty, text)}
      onCommit={(text) => useSession.setState({ faulty: { ...faulty, text } })}
    />
  );
}
