import type { ReactNode } from "react";
import { TYPE_PHRASES } from "#shared/graph/socket-types";
import type { NodeDefinition, Socket } from "#shared/library/types";
import { categoryColor, socketColor } from "../../theme/colors";

type Kind = NodeDefinition["kind"];

/** The language's words, each with its plain meaning. */
export const KINDS: Record<Kind, { name: string; lesson?: string }> = {
  verse: { name: "Verse", lesson: "A verse is one step, done for every pixel or item of its poem." },
  stanza: {
    name: "Stanza",
    lesson: "A stanza holds verses and decides how they run: again and again, or only sometimes.",
  },
  poem: {
    name: "Poem",
    lesson: "Drop verses inside and wire them from left to right. Its time shows in its header.",
  },
  passes: { name: "Passes", lesson: "Drop poems inside." },
  group: {
    name: "Group",
    lesson: "A group is made of other nodes. Double-click it on the canvas to look inside.",
  },
  host: { name: "Outside poems" },
};

/** The colour that marks a node wherever it appears. */
export function tintOf(definition: NodeDefinition | undefined): string {
  if (definition?.kind === "poem" || definition?.kind === "passes") return "var(--poem)";
  return definition?.kind === "stanza" ? "var(--stanza)" : categoryColor(definition?.category);
}

function Title({ text, kind, tint }: { text: string; kind: string; tint: string }): ReactNode {
  return (
    <p className="help-title">
      {text}
      <span className="help-kind" style={{ color: tint }}>
        {kind}
      </span>
    </p>
  );
}

export function NodeHelp({ definition }: { definition: NodeDefinition }): ReactNode {
  const { name, lesson } = KINDS[definition.kind];
  return (
    <>
      <Title text={definition.label} kind={name} tint={tintOf(definition)} />
      {definition.help && <p>{definition.help}</p>}
      {lesson && <p className="help-aside">{lesson}</p>}
    </>
  );
}

function socketRemark({ inner, whole, host }: Socket, isInput: boolean): string | undefined {
  if (inner)
    return isInput ? "Handed back by the nodes inside this frame." : "Lent to the nodes inside this frame.";
  if (whole)
    return isInput ? "Takes a whole picture or list at once." : "A whole picture or list. Click to see it.";
  if (host) return "One value for the whole run.";
  return isInput ? undefined : "Click to see it in the viewer; drag to wire it.";
}

export function SocketHelp({ socket, isInput }: { socket: Socket; isInput: boolean }): ReactNode {
  const remark = socketRemark(socket, isInput);
  const phrase = TYPE_PHRASES[socket.generic && isInput ? "any" : socket.type];
  return (
    <>
      <Title
        text={socket.label}
        kind={`${isInput ? "takes" : "gives"} ${phrase}`}
        tint={socketColor(socket.type)}
      />
      {socket.help && <p>{socket.help}</p>}
      {remark && <p className="help-aside">{remark}</p>}
    </>
  );
}
