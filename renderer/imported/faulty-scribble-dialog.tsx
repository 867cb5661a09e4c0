import { basename } from "pathe";
import { lazy, type ReactNode, Suspense } from "react";
import { openWith } from "../files/documents";
import { closeDialog } from "../state/layout";
import { useSession } from "../state/session";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import "./imported.css";

const FaultyScribbleEditor = lazy(() => import("./faulty-scribble-editor"));

export function FaultyScribbleDialog(): ReactNode {
  const faulty = useSession((state) => state.faulty);
  if (!faulty) return null;
  const open = (): Promise<void> =>
    openWith(window.quibble.importMended(useSession.getState().faulty?.text ?? ""));
  const footer = (
    <>
      <Button onClick={closeDialog}>Not now</Button>
      <Button variant="primary" onClick={open}>
        Open as a graph
      </Button>
    </>
  );
  return (
    <Dialog
      title={`${basename(faulty.path)} has a mistake`}
      description="Mend it here to open it as a graph. The file itself stays as it is."
      className="faulty-scribble-dialog"
      footer={footer}
      onClose={closeDialog}
    >
      <Suspense>
        <FaultyScribbleEditor faulty={faulty} />
      </Suspense>
    </Dialog>
  );
}
