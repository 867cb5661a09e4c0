import type { ReactNode } from "react";
import { scopeOf } from "#shared/graph/edits/edit";
import { pickFile } from "../files/pick-file";
import { NodeValueField } from "../results/column-field";
import { atRoot, gestureHandlers } from "../state/document";
import { useScope } from "../state/scope";
import { type Input, setInput, useControls, useInputValue } from "./inputs";

export function InputField({ input }: { input: Input }): ReactNode {
  const { id, socket, isRoot } = input;
  const onPickFile = (): void => {
    const { target } = useScope.getState();
    const scope = scopeOf(isRoot ? { ...target, group: undefined } : target);
    void pickFile(scope, { node: id, socket: socket.key }, isRoot ? atRoot : undefined);
  };
  return (
    <NodeValueField
      node={id}
      isRoot={isRoot}
      socket={socket}
      value={useInputValue(input)}
      onChange={(value) => setInput(input, value)}
      onPickFile={onPickFile}
      {...gestureHandlers(socket.label)}
    />
  );
}

export function ControlList(): ReactNode {
  const controls = useControls();
  if (controls.length === 0) {
    return <p className="muted hint">Select a node and pin one of its values to make it a named control.</p>;
  }
  return (
    <div className="form">
      {controls.map((input) => (
        <div key={input.id} className="form-row">
          <span className="truncate" title={input.socket.help ?? input.socket.label}>
            {input.socket.label}
          </span>
          <InputField input={input} />
        </div>
      ))}
    </div>
  );
}
