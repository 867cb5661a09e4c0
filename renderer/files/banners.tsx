import {
  CircleAlert,
  FileWarning,
  History,
  type LucideIcon,
  ShieldAlert,
  Wrench,
  X,
  Zap,
} from "lucide-react";
import type { ReactNode } from "react";
import { runCommand } from "../commands/registry";
import { openDialog } from "../state/layout";
import { useSession } from "../state/session";
import { Button, IconButton } from "../ui/button";
import "./files.css";

interface BannerProps {
  icon: LucideIcon;
  tone?: "warning" | "danger";
  /** Buttons, by their labels. */
  actions: Record<string, () => void>;
  onDismiss?(): void;
  children: ReactNode;
}

function Banner({ icon: Icon, tone, actions, onDismiss, children }: BannerProps): ReactNode {
  return (
    <div className="banner" data-tone={tone} role="alert">
      <Icon aria-hidden />
      <p className="spacer selectable">{children}</p>
      {Object.entries(actions).map(([label, action]) => (
        <Button key={label} small onClick={action}>
          {label}
        </Button>
      ))}
      {onDismiss && <IconButton small icon={X} label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}

/** News about the document that must not be missed. */
export function Banners(): ReactNode {
  const { status, recovered, paused, warnings, faulty, saveError } = useSession();
  const saveAs = { "Save as…": () => runCommand("file.save-as") };
  return (
    <section aria-label="Notices">
      {saveError && (
        <Banner
          icon={CircleAlert}
          tone="danger"
          actions={saveAs}
          onDismiss={() => useSession.setState({ saveError: undefined })}
        >
          <strong>Not saved.</strong> {saveError}
        </Banner>
      )}
      {status.changedOnDisk && (
        <Banner
          icon={FileWarning}
          tone="warning"
          actions={{ "Load the file": () => runCommand("file.revert"), ...saveAs }}
        >
          <strong>Another program changed this file.</strong> What you see here is still your version.
        </Banner>
      )}
      {recovered && (
        <Banner
          icon={History}
          actions={{ Save: () => runCommand("file.save") }}
          onDismiss={() => useSession.setState({ recovered: false })}
        >
          <strong>Your unsaved work was recovered.</strong> Earlier copies are in the File menu.
        </Banner>
      )}
      {paused === "crashed" && (
        <Banner icon={Zap} tone="warning" actions={{ "Run it": () => runCommand("run.live") }}>
          <strong>This graph opened paused,</strong> since it was running when the app last stopped.
        </Banner>
      )}
      {paused === "own-code" && (
        <Banner
          icon={ShieldAlert}
          tone="warning"
          actions={{ "Review the code…": () => openDialog({ kind: "own-code" }) }}
        >
          <strong>This graph brings its own code.</strong> Nothing runs until you agree.
        </Banner>
      )}
      {faulty && (
        <Banner
          icon={FileWarning}
          tone="warning"
          actions={{ "Edit the text…": () => openDialog({ kind: "faulty-scribble" }) }}
        >
          <strong>This file is not a graph yet,</strong> since its code has a mistake.
        </Banner>
      )}
      {warnings.length > 0 && (
        <Banner
          icon={Wrench}
          actions={{
            Details: () => openDialog({ kind: "problems", title: "What was mended", diagnostics: warnings }),
          }}
          onDismiss={() => useSession.setState({ warnings: [] })}
        >
          <strong>The file needed mending as it opened.</strong> It stays as it was until you save.
        </Banner>
      )}
    </section>
  );
}
