import { ChevronDown, ChevronUp } from "lucide-react";
import { Tabs } from "radix-ui";
import { lazy, type ReactNode, Suspense } from "react";
import { CommandButton } from "../commands/command-button";
import { ProfilePanel } from "../profiler/profile-panel";
import { Results } from "../results/results";
import { useDiagnostics } from "../state/diagnostics";
import { type DrawerTab, openDrawer, useLayout } from "../state/layout";
import { useProfile } from "../state/profile";
import { Problems } from "./problems";
import "./drawer.css";

const EditorPanel = lazy(() => import("../code-editor/editor-panel"));
const GeneratedCode = lazy(() => import("../code/generated-code"));

/** The height of the row of tabs, which is all that shows of a closed drawer. */
export const DRAWER_TABS_HEIGHT = 34;

function ProblemCount(): ReactNode {
  const count = useDiagnostics(({ all }) => all.length);
  const hasErrors = useDiagnostics(({ all }) => all.some(({ severity }) => severity === "error"));
  if (count === 0) return null;
  return (
    <span className="count-badge" data-severity={hasErrors ? "error" : "warning"}>
      {count}
    </span>
  );
}

function PrintedMark(): ReactNode {
  const hasPrinted = useProfile(({ report }) => Boolean(report?.printed));
  return hasPrinted && <span className="edited-mark" />;
}

function Printed(): ReactNode {
  const printed = useProfile(({ report }) => report?.printed);
  if (!printed) return <p className="panel-note">What kernels print with printf appears here.</p>;
  return <pre className="printed selectable">{printed}</pre>;
}

const TABS: Record<DrawerTab, { label: string; badge?: ReactNode; content: ReactNode }> = {
  editor: { label: "Editor", content: <EditorPanel /> },
  scribble: { label: "Scribble", content: <GeneratedCode language="scribble" /> },
  opencl: { label: "OpenCL", content: <GeneratedCode language="opencl" /> },
  profile: { label: "Profile", content: <ProfilePanel /> },
  results: { label: "Results", content: <Results /> },
  problems: { label: "Problems", badge: <ProblemCount />, content: <Problems /> },
  printed: { label: "Kernel output", badge: <PrintedMark />, content: <Printed /> },
};

export function Drawer(): ReactNode {
  const isOpen = useLayout((state) => state.drawerOpen && !state.playView);
  const tab = useLayout((state) => state.drawerTab);
  return (
    <Tabs.Root
      asChild
      value={isOpen ? tab : ""}
      onValueChange={(value) => openDrawer(value as DrawerTab)}
      activationMode="manual"
    >
      <section className="drawer" aria-label="Drawer" data-tour="drawer">
        <div className="panel-header">
          <Tabs.List className="tabs" aria-label="Drawer">
            {Object.entries(TABS).map(([value, { label, badge }]) => (
              <Tabs.Trigger key={value} value={value}>
                {label}
                {badge}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <span className="spacer" />
          <CommandButton
            small
            command="view.drawer"
            label={isOpen ? "Close the drawer" : "Open the drawer"}
            icon={isOpen ? ChevronDown : ChevronUp}
          />
        </div>
        {Object.entries(TABS).map(([value, { content }]) => (
          <Tabs.Content key={value} value={value} className="drawer-content">
            <Suspense>{content}</Suspense>
          </Tabs.Content>
        ))}
      </section>
    </Tabs.Root>
  );
}
