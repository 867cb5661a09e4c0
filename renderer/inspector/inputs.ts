import { useMemo } from "react";
import { listControls } from "#shared/graph/edits/controls";
import { setValue } from "#shared/graph/edits/values";
import { valueAt } from "#shared/graph/keyframes";
import type { GraphNode, Value } from "#shared/graph/schema";
import type { Socket } from "#shared/library/types";
import { apply, atRoot, type Edit, useDocument } from "../state/document";
import { usePlayback } from "../state/playback";

/** An input that holds a value, as the inspector, the Play view and the picture's handles edit it. */
export interface Input {
  id: string;
  node: GraphNode;
  socket: Socket;
  /** It is on the document's own canvas, whichever group is open. */
  isRoot?: boolean;
}

/** The document's controls, each labelled with its name. */
export function useControls(): Input[] {
  const document = useDocument((state) => state.document);
  return useMemo(
    () =>
      listControls(document).map(({ id, name, node, socket }) => ({
        id,
        node,
        socket: { ...socket, label: name },
        isRoot: true,
      })),
    [document],
  );
}

/** It follows the time bar only if it has keyframes. */
export function useInputValue({ node, socket }: Input): Value {
  const frame = usePlayback((state) => (node.keyframes?.[socket.key] ? state.frame : 0));
  return valueAt(node, socket, frame);
}

export function setInput({ id, socket, isRoot }: Input, value: Value): void {
  const edit: Edit = (target) =>
    setValue(target, { node: id, socket: socket.key }, value, usePlayback.getState().frame);
  apply(isRoot ? atRoot(edit) : edit, socket.label);
}
