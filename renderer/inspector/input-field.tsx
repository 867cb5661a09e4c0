import type { ReactNode } from "react";
import { scopeOf } from "#shared/graph/edits/edit";
import { pickFile } from "../files/pick-file";
import { NodeValueField } from "../results/column-field";
import { atRoot, gestureHandlers } from "../state/document";
import { useScope } from "../state/scope";
import { LoopMenu } from "../time/loop-menu";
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

function ControlLoop({ input: { id, socket } }: { input: Input }): ReactNode {
  const scope = useScope((state) => state.scope);
  return <LoopMenu at={{ node: id, socket: socket.key }} label={socket.label} scope={scope} />;
}

/** `withLoops` needs the document's own canvas to be the open one. */
export function ControlList({ withLoops }: { withLoops?: boolean }): ReactNode {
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
          <div className="row input-editor">
            <InputField input={input} />
            {withLoops && <ControlLoop input={input} />}
          </div>
        </div>
      ))}
    </div>
  );
}
