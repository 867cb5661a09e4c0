import { ChevronLeft, ChevronRight, Diamond, Pin, RotateCcw, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { disconnect } from "#shared/graph/edits/connect";
import { promoteToControl } from "#shared/graph/edits/controls";
import { canKeyframe, moveKeyframe, setEasing, toggleKeyframe } from "#shared/graph/edits/keyframes";
import { resetValue } from "#shared/graph/edits/values";
import { DOCUMENT_LIMITS } from "#shared/graph/file/limits";
import type { Keyframe, SocketRef } from "#shared/graph/schema";
import type { Scope } from "#shared/graph/shape";
import { TYPE_PHRASES } from "#shared/graph/socket-types";
import type { Socket } from "#shared/library/types";
import { apply } from "../state/document";
import { usePlayback } from "../state/playback";
import { describeNode, nodePath, revealNode } from "../state/scope";
import { socketColor } from "../theme/colors";
import { LoopMenu } from "../time/loop-menu";
import { seek } from "../time/player";
import { IconButton } from "../ui/button";
import { Select } from "../ui/inputs";
import { NumberInput } from "../ui/number-input";
import { Tooltip } from "../ui/tooltip";
import { InputField } from "./input-field";
import type { Input } from "./inputs";

const EASING_NAMES: Record<Keyframe["easing"], string> = {
  linear: "Steady",
  smooth: "Smooth",
  "ease-in": "Speed up",
  "ease-out": "Slow down",
  hold: "Hold, then jump",
};

export function SocketLabel({ socket, label = socket.label }: { socket: Socket; label?: string }): ReactNode {
  return (
    <Tooltip side="left" content={`${label}: ${TYPE_PHRASES[socket.type]}. ${socket.help ?? ""}`}>
      <span className="socket-label">
        <span className="socket-dot" style={{ background: socketColor(socket.type) }} />
        <span className="truncate">{label}</span>
      </span>
    </Tooltip>
  );
}

interface KeyedProps {
  at: SocketRef;
  label: string;
  keyframes: readonly Keyframe[];
}

function KeyframeToggle({ at, label, keyframes }: KeyedProps): ReactNode {
  const isOnKey = usePlayback(({ frame }) => keyframes.some((keyframe) => keyframe.frame === frame));
  return (
    <IconButton
      small
      icon={Diamond}
      className="keyframe-toggle"
      data-keyed={isOnKey ? "here" : keyframes.length > 0 ? "elsewhere" : undefined}
      label={`${isOnKey ? "Remove" : "Add"} a keyframe for ${label}`}
      onClick={() => apply((target) => toggleKeyframe(target, at, usePlayback.getState().frame), "Keyframe")}
    />
  );
}

/** Steps among an input's keyframes, and moves and shapes the stretch that the time bar stands in. */
function KeyframeRow({ at, label, keyframes }: KeyedProps): ReactNode {
  const current = usePlayback(
    ({ frame }) => keyframes.findLast((each) => each.frame <= frame) ?? keyframes[0],
  );
  const previous = usePlayback(({ frame }) => keyframes.findLast((each) => each.frame < frame));
  const next = usePlayback(({ frame }) => keyframes.find((each) => each.frame > frame));
  if (!current) return null;
  return (
    <div className="row keyframe-row">
      <span className="muted">From frame</span>
      {/* Time stands still while a frame is typed, so that it is this keyframe that moves. */}
      <div className="keyframe-frame" onFocusCapture={() => seek(current.frame)}>
        <NumberInput
          whole
          min={0}
          max={DOCUMENT_LIMITS.frameCount}
          label={`Keyframe of ${label}`}
          value={current.frame}
          onChange={(to) =>
            apply((target) => moveKeyframe(target, at, current.frame, to), "Move keyframe") && seek(to)
          }
        />
      </div>
      <Select
        label={`Easing of ${label}`}
        value={current.easing}
        choices={EASING_NAMES}
        onChange={(easing) => apply((target) => setEasing(target, at, current.frame, easing), "Easing")}
      />
      <IconButton
        small
        icon={ChevronLeft}
        label={`Previous keyframe of ${label}`}
        disabled={!previous}
        onClick={() => previous && seek(previous.frame)}
      />
      <IconButton
        small
        icon={ChevronRight}
        label={`Next keyframe of ${label}`}
        disabled={!next}
        onClick={() => next && seek(next.frame)}
      />
    </div>
  );
}

function WireSource({ at, label, source }: { at: SocketRef; label: string; source: SocketRef }): ReactNode {
  const path = nodePath(source.node);
  return (
    <div className="row">
      <button type="button" className="wire-source truncate" onClick={() => revealNode(path)}>
        from {describeNode(path, source.socket)}
      </button>
      <IconButton
        small
        icon={Unplug}
        label={`Unplug ${label}`}
        onClick={() => apply((target) => disconnect(target, [at]), "Unplug")}
      />
    </div>
  );
}

export function InputRow({ input, scope, label }: { input: Input; scope: Scope; label: string }): ReactNode {
  const { id, node, socket } = input;
  const at = { node: id, socket: socket.key };
  const source = node.wires?.[socket.key];
  const keyed = { at, label, keyframes: node.keyframes?.[socket.key] ?? [] };
  const isDefault = node.values?.[socket.key] === undefined && keyed.keyframes.length === 0;
  const canPromote = node.type !== "@control" && !scope.group && socket.key !== "formula";

  let editor: ReactNode;
  if (source) editor = <WireSource at={at} label={label} source={source} />;
  else if (socket.wireOnly) editor = <span className="muted hint">Not wired</span>;
  else if (socket.implicit) editor = <span className="muted hint">Each item's own, until wired</span>;
  else {
    editor = (
      <div className="row input-editor">
        <InputField input={input} />
        <IconButton
          small
          icon={RotateCcw}
          label={`Reset ${label}`}
          disabled={isDefault}
          onClick={() => apply((target) => resetValue(target, at), "Reset")}
        />
        <LoopMenu at={at} label={label} scope={scope} />
        {canKeyframe(scope, at) ? <KeyframeToggle {...keyed} /> : <span className="button-gap" />}
        {canPromote && (
          <IconButton
            small
            icon={Pin}
            label={`Make ${label} a control`}
            onClick={() => apply((target) => promoteToControl(target, at), "Make control")}
          />
        )}
      </div>
    );
  }
  return (
    <div className="form-row">
      <SocketLabel socket={socket} label={label} />
      {editor}
      {!source && <KeyframeRow {...keyed} />}
    </div>
  );
}
