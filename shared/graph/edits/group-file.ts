import { GROUP_EXTENSION } from "../../library/library";
import { checkDocument } from "../checks/check-document";
import { printJson } from "../file/print-document";
import { groupSchema } from "../schema";
import { definitionsNeeded } from "./carried-definitions";
import { Draft, refuse } from "./draft";
import { orRefused, type Refused, type Target } from "./edit";
import { makeRoom } from "./make-room";
import { dissolve } from "./ungroup";

export interface NamedText {
  name: string;
  text: string;
}

/**
 * The files that make a group a node of the user's library: its `.qgroup`, with the document's
 * other groups written out in it, and then the document's scribbles that it needs.
 */
export function groupFiles(
  { library, document }: Target,
  type: string,
): { ok: true; files: NamedText[] } | Refused {
  return orRefused(() => {
    const draft = new Draft({ library, document, group: type });
    const alone = { ...document, nodes: { group: { type, x: 0, y: 0 } } };
    const fault = checkDocument(draft.scope.library, alone).find(
      ({ severity, node }) => severity === "error" && node !== "group",
    );
    if (fault) refuse(`${draft.group.label} has a problem to put right first. ${fault.message}`);

    const nested = (): string | undefined =>
      Object.keys(draft.nodes).find((id) => Object.hasOwn(document.groups ?? {}, draft.node(id).type));
    for (let id = nested(); id !== undefined; id = nested()) dissolve(draft, id);
    makeRoom(draft);
    const { scribbles = {} } = definitionsNeeded(draft.scope.library, document, [type]);
    const files = Object.entries(scribbles).map(([name, text]) => ({
      name: name.replace(/(\.qbl)?$/, ".qbl"),
      text,
    }));
    return {
      ok: true,
      files: [{ name: type + GROUP_EXTENSION, text: printJson(groupSchema, draft.group) }, ...files],
    };
  });
}
