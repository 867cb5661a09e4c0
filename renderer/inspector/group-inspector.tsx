import { ArrowUp, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import {
  addGroupSocket,
  moveGroupSocket,
  removeGroupSocket,
  updateGroup,
  updateGroupSocket,
} from "#shared/graph/edits/group-sockets";
import type { Group, SocketSpec } from "#shared/graph/schema";
import { socketValue } from "#shared/graph/socket-types";
import { ValueField } from "../fields/value-field";
import { apply, gestureHandlers } from "../state/document";
import { IconButton } from "../ui/button";
import { TextArea, TextInput } from "../ui/inputs";
import { LibraryGroupButton } from "./library-group-button";
import { Section } from "./section";
import { RangeRows, TYPE_CHOICES, TypeSelect } from "./socket-spec";

type Side = "inputs" | "outputs";

function GroupSocket({ side, spec, index }: { side: Side; spec: SocketSpec; index: number }): ReactNode {
  const { key, label } = spec;
  const onChange = (patch: Partial<SocketSpec>): unknown =>
    apply((target) => updateGroupSocket(target, side, key, patch), "Change socket");
  const hasValue = side === "inputs" && !spec.implicit && spec.type !== "file";
  return (
    <div className="form group-socket">
      <div className="row full">
        <TextInput label={`Name of ${label}`} text={label} onCommit={(text) => onChange({ label: text })} />
        <TypeSelect spec={spec} choices={TYPE_CHOICES.group} onChange={onChange} />
        <IconButton
          small
          icon={ArrowUp}
          label={`Move ${label} up`}
          disabled={index === 0}
          onClick={() => apply((target) => moveGroupSocket(target, side, key, index - 1), "Move socket")}
        />
        <IconButton
          small
          icon={Trash2}
          label={`Remove ${label}`}
          onClick={() => apply((target) => removeGroupSocket(target, side, key), "Remove socket")}
        />
      </div>
      {hasValue && (
        <>
          <span>Default</span>
          <ValueField
            socket={{ ...spec, label: `Default ${label}` }}
            value={socketValue(spec, undefined)}
            onChange={(value) => onChange({ default: value })}
            {...gestureHandlers("Change socket")}
          />
          <RangeRows spec={spec} onChange={onChange} />
        </>
      )}
    </div>
  );
}

function GroupSockets({ group, side }: { group: Group; side: Side }): ReactNode {
  const add = (
    <IconButton
      small
      icon={Plus}
      label={side === "inputs" ? "Add an input" : "Add an output"}
      onClick={() => apply((target) => addGroupSocket(target, side), "Add socket")}
    />
  );
  return (
    <Section title={`Group ${side}`} action={add}>
      {group[side].map((spec, index) => (
        <GroupSocket key={spec.key} side={side} spec={spec} index={index} />
      ))}
    </Section>
  );
}

/** The group that has been entered. */
export function GroupInspector({ group }: { group: Group }): ReactNode {
  const change = (patch: Parameters<typeof updateGroup>[1]): unknown =>
    apply((target) => updateGroup(target, patch), "Change group");
  return (
    <>
      <Section title="Group" action={<LibraryGroupButton />}>
        <div className="form">
          <span>Name</span>
          <TextInput label="Group name" text={group.label} onCommit={(label) => change({ label })} />
          <span>Help</span>
          <TextArea
            label="Group help"
            placeholder="What it does"
            text={group.help}
            onCommit={(help) => change({ help })}
          />
        </div>
      </Section>
      <GroupSockets group={group} side="inputs" />
      <GroupSockets group={group} side="outputs" />
    </>
  );
}
