import { BookOpen, Code, Eye, FolderOpen, PinOff, Plus, Trash2, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { demoteControl, updateControl } from "#shared/graph/edits/controls";
import { addCarried, removeCarried, updateCarried } from "#shared/graph/edits/frame-sockets";
import { renameNode } from "#shared/graph/edits/properties";
import { isBrokenWire } from "#shared/graph/edits/remove";
import { hasEditableCode } from "#shared/graph/imported/nodes";
import type { GraphNode, SocketSpec } from "#shared/graph/schema";
import { carriedSockets, type NodeShape, type Scope, shapeOf } from "#shared/graph/shape";
import type { NodeDefinition, Socket } from "#shared/library/types";
import { COMMANDS } from "#shared/protocol/commands";
import { CommandButton } from "../commands/command-button";
import { isCommandEnabled } from "../commands/registry";
import { ProblemList } from "../drawer/problems";
import { useNodeDiagnostics } from "../state/diagnostics";
import { apply } from "../state/document";
import { setProbe, useProbe } from "../state/probe";
import { nodePath } from "../state/scope";
import { Button, IconButton } from "../ui/button";
import { TextArea, TextInput } from "../ui/inputs";
import { Tooltip } from "../ui/tooltip";
import { InputRow, SocketLabel } from "./input-row";
import { setInput } from "./inputs";
import { LibraryGroupButton } from "./library-group-button";
import { Section } from "./section";
import { RangeRows, TYPE_CHOICES, TypeSelect } from "./socket-spec";

const KINDS: Record<NodeDefinition["kind"], [name: string, meaning: string]> = {
  verse: ["Verse", "A verse is one small step, done for each pixel or item."],
  stanza: ["Stanza", "A stanza wraps the verses inside it, to repeat them or choose among them."],
  poem: ["Poem", "A poem is one program for your device, run for every pixel or item at once."],
  passes: ["Passes", "It runs whole poems several times over."],
  group: ["Group", "A group is made of other nodes. Open it to see how."],
  host: ["App node", "It lies outside poems, and brings things in or takes them out."],
};

interface NodeProps {
  id: string;
  node: GraphNode;
}

function Heading({ id, node, shape: { definition, label } }: NodeProps & { shape: NodeShape }): ReactNode {
  const diagnostics = useNodeDiagnostics(nodePath(id));
  const [kind, meaning] = definition
    ? KINDS[definition.kind]
    : ["Unknown", "Its values and wires are kept as they are."];
  const codeCommand = isCommandEnabled("node.edit-code") ? "node.edit-code" : "node.edit-copy";
  return (
    <div className="inspector-section inspector-heading">
      <div className="row">
        <TextInput
          label="Name"
          text={label}
          onCommit={(name) => apply((target) => renameNode(target, id, name), "Rename")}
        />
        <Tooltip content={meaning} side="left">
          <span className="muted hint">
            {kind}
            {definition &&
              definition.label !== label &&
              definition.label !== kind &&
              ` · ${definition.label}`}
          </span>
        </Tooltip>
        {isCommandEnabled("help.node") && <CommandButton small command="help.node" icon={BookOpen} />}
      </div>
      <p className="muted hint selectable">
        {definition?.help ?? `The library has no node called "${node.type}".`}
      </p>
      {diagnostics.length > 0 && <ProblemList diagnostics={diagnostics} />}
      {diagnostics.some(isBrokenWire) && isCommandEnabled("edit.broken-wires") && (
        <CommandButton small variant="outline" command="edit.broken-wires" icon={Unplug}>
          {COMMANDS["edit.broken-wires"].label}
        </CommandButton>
      )}
      {(definition?.code || hasEditableCode(node.type)) && (
        <CommandButton small variant="outline" command={codeCommand} icon={Code}>
          {COMMANDS[codeCommand].label}
        </CommandButton>
      )}
      {definition?.kind === "group" && (
        <CommandButton small variant="outline" command="node.enter-group" icon={FolderOpen}>
          Open group
        </CommandButton>
      )}
      <LibraryGroupButton />
    </div>
  );
}

function ControlSettings({ id, spec }: { id: string; spec: SocketSpec }): ReactNode {
  const onChange = (patch: Partial<SocketSpec>): unknown =>
    apply((target) => updateControl(target, id, patch), "Change control");
  const unpin = (
    <Button
      small
      variant="plain"
      icon={PinOff}
      onClick={() => apply((target) => demoteControl(target, id), "Unpin")}
    >
      Unpin
    </Button>
  );
  return (
    <Section title="Control" action={unpin}>
      <div className="form">
        <span>Type</span>
        <TypeSelect spec={spec} choices={TYPE_CHOICES.control} onChange={onChange} />
        <RangeRows spec={spec} onChange={onChange} />
      </div>
    </Section>
  );
}

function CarriedValues({ id, node }: NodeProps): ReactNode {
  const add = (
    <IconButton
      small
      icon={Plus}
      label="Carry another value"
      onClick={() => apply((target) => addCarried(target, id), "Add value")}
    />
  );
  return (
    <Section title="Carried values" action={add}>
      {carriedSockets(node).map((spec) => {
        const onChange = (patch: Pick<Partial<SocketSpec>, "label" | "type">): unknown =>
          apply(
            (target) => updateCarried(target, id, spec.key, patch as Parameters<typeof updateCarried>[3]),
            "Change value",
          );
        return (
          <div key={spec.key} className="row">
            <TextInput
              label={`Name of ${spec.label}`}
              text={spec.label}
              onCommit={(label) => onChange({ label })}
            />
            <TypeSelect spec={spec} choices={TYPE_CHOICES.carried} onChange={onChange} />
            <IconButton
              small
              icon={Trash2}
              label={`Remove ${spec.label}`}
              onClick={() => apply((target) => removeCarried(target, id, spec.key), "Remove value")}
            />
          </div>
        );
      })}
    </Section>
  );
}

function OutputRow({ id, socket }: { id: string; socket: Socket }): ReactNode {
  const node = nodePath(id);
  const isShown = useProbe(({ probe }) => probe?.node === node && probe.socket === socket.key);
  return (
    <div className="form-row">
      <SocketLabel socket={socket} />
      <div className="row">
        <span className="muted hint truncate spacer">{socket.help}</span>
        <IconButton
          small
          icon={Eye}
          label={`Show ${socket.label} in the viewer`}
          aria-pressed={isShown}
          onClick={() => setProbe(isShown ? undefined : { node, socket: socket.key })}
        />
      </div>
    </div>
  );
}

function Inputs({ id, node, scope, shape }: NodeProps & { scope: Scope; shape: NodeShape }): ReactNode {
  const [text] = shape.inputs;
  if (node.type === "@note" && text) {
    return (
      <TextArea
        label="Text"
        text={String(node.values?.text ?? "")}
        onCommit={(value) => setInput({ id, node, socket: text }, value)}
      />
    );
  }
  return (
    <div className="form">
      {shape.inputs.map((socket) => {
        const slot = shape.slots.find((each) => each.id === socket.slot)?.label;
        const isAmbiguous = shape.inputs.some((other) => !other.inner && other.label === socket.label);
        const own = socket.inner && isAmbiguous ? `Next ${socket.label.toLowerCase()}` : socket.label;
        const label = slot ? `${slot}: ${socket.label}` : own;
        return <InputRow key={socket.key} input={{ id, node, socket }} scope={scope} label={label} />;
      })}
    </div>
  );
}

export function NodeInspector({ id, node, scope }: NodeProps & { scope: Scope }): ReactNode {
  const shape = shapeOf(scope, id);
  const control = node.type === "@control" ? shape.inputs[0] : undefined;
  return (
    <>
      <Heading id={id} node={node} shape={shape} />
      {shape.inputs.length > 0 && (
        <Section title="Inputs">
          <Inputs id={id} node={node} scope={scope} shape={shape} />
        </Section>
      )}
      {control && <ControlSettings id={id} spec={control} />}
      {shape.definition?.carries && <CarriedValues id={id} node={node} />}
      {!control && shape.outputs.length > 0 && (
        <Section title="Outputs">
          <div className="form">
            {shape.outputs.map((socket) => (
              <OutputRow key={socket.key} id={id} socket={socket} />
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
