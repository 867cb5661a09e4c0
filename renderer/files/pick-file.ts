import { setValue } from "#shared/graph/edits/values";
import type { SocketRef } from "#shared/graph/schema";
import type { Scope } from "#shared/graph/shape";
import type { FileKind } from "#shared/protocol/bridge";
import { apply, type Edit } from "../state/document";
import { attempt } from "./outcome";

/** A file is for a photo unless the node is a Table, or a control wired to one. */
function kindOfFile({ nodes }: Scope, id: string): FileKind {
  const isTable = Object.entries(nodes).some(
    ([other, { type, wires }]) => type === "@table" && (other === id || wires?.file?.node === id),
  );
  return isTable ? "table" : "photo";
}

/** Asks the user for a file, and gives it to a `file` socket. */
export async function pickFile(
  scope: Scope,
  ref: SocketRef,
  where = (edit: Edit): Edit => edit,
): Promise<void> {
  const chosen = await attempt(
    "Could not use that file",
    window.quibble.chooseFile(kindOfFile(scope, ref.node)),
  );
  if (chosen)
    apply(
      where((target) => setValue(target, ref, chosen.path)),
      "Choose file",
    );
}
