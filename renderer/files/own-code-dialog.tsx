import { lazy, type ReactNode, Suspense } from "react";
import { isWiring, ownCode } from "#shared/graph/own-code";
import { runNow } from "../preview/driver";
import { useRun } from "../preview/state";
import { useDocument } from "../state/document";
import { closeDialog } from "../state/layout";
import { useLibrary } from "../state/library";
import { useSession } from "../state/session";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import "./files.css";

const CodeView = lazy(() => import("../code/code-view"));

const QUESTIONS = {
  code: {
    title: "Run this graph's own code?",
    description:
      "On a processor it runs as a program with your rights, so it could read or change your files. Agree only if you trust where it came from.",
  },
  wiring: {
    title: "Run a graph with rebuilt library nodes?",
    description:
      "Its author opened a library node such as Blur, and changed or unpacked its insides. That is a usual thing to do, but those inner parts lack the safety checks of the palette's nodes: wired with ill will, they could reach your files. Agree if you made this graph, or trust who did. You need not understand the list below.",
  },
};

async function agree(): Promise<void> {
  await window.quibble.trustCode();
  useSession.setState({ paused: undefined });
  useRun.setState({ live: true });
  closeDialog();
  runNow();
}

export function OwnCodeDialog(): ReactNode {
  const code = ownCode(
    useDocument(({ document }) => document),
    useLibrary(({ base }) => base),
  );
  const { title, description } = Object.keys(code).every(isWiring) ? QUESTIONS.wiring : QUESTIONS.code;
  const footer = (
    <>
      <Button onClick={closeDialog}>Keep it paused</Button>
      <Button variant="primary" onClick={agree}>
        Run this code
      </Button>
    </>
  );
  return (
    <Dialog
      title={title}
      description={description}
      className="own-code-dialog"
      footer={footer}
      onClose={closeDialog}
    >
      {Object.entries(code).map(([name, text]) => (
        <div key={name} className="own-code">
          <h3>{name}</h3>
          <Suspense>
            <CodeView label={name} text={text} />
          </Suspense>
        </div>
      ))}
    </Dialog>
  );
}
