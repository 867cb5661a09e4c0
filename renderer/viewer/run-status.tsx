import { CircleAlert, CirclePause, CircleStop, type LucideIcon, Square } from "lucide-react";
import type { ReactNode } from "react";
import { runCommand } from "../commands/registry";
import { useResults, useRun } from "../preview/state";
import { useDevices } from "../state/devices";
import { useDiagnostics } from "../state/diagnostics";
import { openDrawer } from "../state/layout";
import { describeNode } from "../state/scope";
import { useSession } from "../state/session";
import { Button } from "../ui/button";

interface NoticeProps {
  icon: LucideIcon;
  tone?: "danger";
  title: string;
  detail?: string;
  action: string;
  onAction(): void;
}

function Notice({ icon: Icon, tone, title, detail, action, onAction }: NoticeProps): ReactNode {
  return (
    <div className="run-notice" data-tone={tone}>
      <Icon aria-hidden />
      <p>
        <strong>{title}</strong>
        {detail && <span className="muted">{detail}</span>}
      </p>
      <Button small onClick={onAction}>
        {action}
      </Button>
    </div>
  );
}

function Progress(): ReactNode {
  const progress = useRun((state) => state.progress);
  if (!progress) return null;
  const { phase, fraction, node } = progress;
  const label =
    phase === "building" ? "Building kernels" : node ? `Running ${describeNode(node)}` : "Running";
  return (
    <div className="run-notice">
      <p>
        <span className="truncate">{label}…</span>
        <progress className="progress" aria-label={label} value={fraction} />
      </p>
      <Button small variant="danger" icon={Square} onClick={() => runCommand("run.stop")}>
        Stop
      </Button>
    </div>
  );
}

function Outcome(): ReactNode {
  const outcome = useRun((state) => state.outcome);
  const hasPicture = useResults((state) => state.view !== undefined);
  const hasNoDevice = useDevices(({ list }) => list?.devices.length === 0);
  const isUntrusted = useSession((state) => state.paused === "own-code");
  const error = useDiagnostics(({ all }) => all.find(({ severity }) => severity === "error")?.message);
  const again = (): void => runCommand("run.again");
  if (isUntrusted || (hasNoDevice && outcome !== "failed")) return null;
  switch (outcome) {
    case "failed":
      return (
        <Notice
          icon={CircleAlert}
          tone="danger"
          title={hasPicture ? "Showing the last good picture" : "The graph cannot run"}
          detail={error}
          action="Problems"
          onAction={() => openDrawer("problems")}
        />
      );
    case "stopped":
      return <Notice icon={CircleStop} title="Stopped" action="Run again" onAction={again} />;
    case "unrun":
      return (
        <Notice
          icon={CirclePause}
          title="Paused: edits are not being run"
          action="Run once"
          onAction={again}
        />
      );
    default:
      return null;
  }
}

/** Says, over the picture, why it is not the picture of the graph as it stands. */
export function RunStatus(): ReactNode {
  const isWorking = useRun((state) => state.progress !== undefined);
  return (
    <div className="run-status" role="status">
      {isWorking ? <Progress /> : <Outcome />}
    </div>
  );
}
