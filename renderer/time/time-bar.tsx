import { Pause, Play, Repeat, SkipBack, StepForward } from "lucide-react";
import type { ReactNode } from "react";
import { DEFAULT_TIMELINE } from "#shared/graph/schema";
import { CommandButton } from "../commands/command-button";
import { isAnimated, useTraits } from "../preview/traits";
import { useDocument } from "../state/document";
import { usePlayback } from "../state/playback";
import { IconButton } from "../ui/button";
import { KeyframeMarks } from "./keyframe-marks";
import { seek } from "./player";
import "./time-bar.css";

function Scrubber({ lastFrame }: { lastFrame: number }): ReactNode {
  const frame = usePlayback((state) => state.frame);
  return (
    <input
      type="range"
      className="slider"
      aria-label="Frame"
      min={0}
      max={lastFrame}
      value={frame}
      onChange={(event) => seek(event.target.valueAsNumber)}
    />
  );
}

function FrameNumber(): ReactNode {
  return <span data-testid="frame">{usePlayback((state) => state.frame)}</span>;
}

export function TimeBar(): ReactNode {
  const playing = usePlayback((state) => state.playing);
  const looping = usePlayback((state) => state.looping);
  const lastFrame = useDocument(({ document }) => (document.timeline ?? DEFAULT_TIMELINE).frameCount - 1);
  const traits = useTraits();
  const isStill = !isAnimated(traits);
  const hint = "Nothing moves yet. Press the loop button beside a number in the inspector.";
  return (
    <fieldset className="time-bar" aria-label="Time" disabled={isStill} title={isStill ? hint : undefined}>
      <CommandButton command="time.reset" icon={SkipBack} />
      <CommandButton
        command="time.play"
        icon={playing ? Pause : Play}
        label={playing ? "Pause time" : "Play time"}
      />
      <CommandButton command="time.step" icon={StepForward} />
      {traits.simulation ? (
        <span className="simulation-step muted figures">
          Step <FrameNumber />
        </span>
      ) : (
        <>
          <div className="scrubber">
            <Scrubber lastFrame={lastFrame} />
            <KeyframeMarks lastFrame={lastFrame} />
          </div>
          <span
            className="frame-number muted figures"
            style={{ width: `${String(lastFrame).length + 0.5}ch` }}
          >
            <FrameNumber />
          </span>
          <IconButton
            icon={Repeat}
            label="Loop"
            aria-pressed={looping && !isStill}
            onClick={() => usePlayback.setState({ looping: !looping })}
          />
        </>
      )}
    </fieldset>
  );
}
