import { Cpu, Download, Pin, PinOff, Timer } from "lucide-react";
import type { ReactNode } from "react";
import { openDialog } from "../state/layout";
import { Button, IconButton } from "../ui/button";
import { Segmented } from "../ui/segmented";
import { Tooltip } from "../ui/tooltip";
import { exportTrace, measure, type ProfileView, useProfileView } from "./actions";
import { CostView } from "./cost-view";
import { togglePin, useFigures } from "./figures";
import { Working } from "./parts";
import { ProfileTable } from "./profile-table";
import { TimelineView } from "./timeline-view";
import { TuneView } from "./tune-view";

const NAMES: Record<ProfileView, string> = {
  poems: "Poems",
  timeline: "Timeline",
  explain: "Cost",
  tune: "Tune",
};
const VIEWS: Record<ProfileView, () => ReactNode> = {
  poems: ProfileTable,
  timeline: TimelineView,
  explain: CostView,
  tune: TuneView,
};

function Tools({ view }: { view: ProfileView }): ReactNode {
  const isEmpty = useFigures(({ poems }) => poems.length === 0);
  const isPinned = useFigures(({ pinned }) => pinned !== undefined);
  const plain = { small: true, variant: "plain", disabled: isEmpty } as const;
  if (view === "timeline") {
    return (
      <Tooltip content="Saves this timeline as a Chrome trace, which Perfetto opens.">
        <Button {...plain} icon={Download} onClick={exportTrace}>
          Export trace
        </Button>
      </Tooltip>
    );
  }
  if (view !== "poems") return null;
  return (
    <>
      <Tooltip content="Runs every poem several times, for steadier figures.">
        <Button {...plain} icon={Timer} onClick={measure}>
          Time again
        </Button>
      </Tooltip>
      <Tooltip content="Keeps these times, and shows how each changes as you edit.">
        <Button {...plain} icon={isPinned ? PinOff : Pin} disabled={isEmpty && !isPinned} onClick={togglePin}>
          {isPinned ? "Unpin" : "Pin"}
        </Button>
      </Tooltip>
    </>
  );
}

export function ProfilePanel(): ReactNode {
  const view = useProfileView((state) => state.view);
  const View = VIEWS[view];
  return (
    <div className="profile-panel">
      <div className="profile-tools">
        <Segmented
          label="Profile view"
          value={view}
          choices={NAMES}
          onChange={(next) => useProfileView.setState({ view: next })}
        />
        <span className="spacer" />
        <Tools view={view} />
        <IconButton
          small
          icon={Cpu}
          label="Devices and comparison"
          onClick={() => openDialog({ kind: "devices" })}
        />
      </div>
      {view === "poems" && <Working kind="measure" />}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section className="profile-view" aria-label={NAMES[view]} tabIndex={0}>
        <View />
      </section>
    </div>
  );
}
