import { childrenOf, wiresOf } from "../../checks/structure";
import { EASINGS, type SocketRef, VALUE_TYPES, type Value } from "../../schema";
import { carriedSockets, isFrame, shapeOf } from "../../shape";
import { socketValue } from "../../socket-types";
import { addNode } from "../add";
import { acceptsWire, connectionCheck } from "../can-connect";
import { copyNodes, duplicateNodes, pasteNodes } from "../clipboard";
import { connect, disconnect, joinToNode, moveWire, spliceNode } from "../connect";
import { demoteControl, promoteToControl, updateControl } from "../controls";
import { type EditResult, edit, type SocketEnd, scopeOf, type Target } from "../edit";
import { reorderEffect } from "../effects";
import { addCarried, addSlot, removeCarried, removeSlot, updateCarried } from "../frame-sockets";
import {
  addGroupSocket,
  exposeSocket,
  removeGroup,
  removeGroupSocket,
  updateGroupSocket,
} from "../group-sockets";
import { groupNodes, ungroupNode } from "../grouping";
import { setEasing, toggleKeyframe } from "../keyframes";
import { moveNodes, reparentNodes, wrapInStanza } from "../move";
import { fusePoems, splitHere } from "../poems";
import { renameNode, setBypassed, setCollapsed } from "../properties";
import { deleteAndReconnect, deleteNodes } from "../remove";
import { resetValue, setValue } from "../values";

const FORMULAS = ["a + b", "x * y", "sin(a)", "2", "n / 2"];
const LABELS = ["", "Glow", 'a "b" */ \\', "größe ✓", "__proto__", "1"];

/** Makes one edit as a restless user might, sensible or not. `random` gives numbers from 0 up to 1. */
export function randomEdit(target: Target, random: () => number): { name: string; result: EditResult } {
  const scope = scopeOf(target);
  const below = (count: number) => Math.floor(random() * count);
  const pick = <Item>(items: readonly Item[]) => items[below(items.length)]!;
  const ids = Object.keys(scope.nodes);
  const idWhere = (test: (id: string) => unknown) => pick(ids.filter(test)) ?? pick(ids) ?? "none";
  const id = () => idWhere(() => true);
  const kind = (node: string) => shapeOf(scope, node).definition;
  const some = () => {
    const first = id();
    const near = random() < 0.6 ? childrenOf(scope, scope.nodes[first]?.parent) : ids;
    return [first, ...near.filter(() => random() < 0.3)];
  };
  const ends = (side: SocketEnd["side"]): SocketEnd[] =>
    ids.flatMap((node) => shapeOf(scope, node)[`${side}s`].map(({ key }) => ({ node, socket: key, side })));
  const end = (side: SocketEnd["side"]) => pick(ends(side)) ?? { node: "none", socket: "none", side };
  const anyEnd = () => end(pick(["input", "output"] as const));
  const wired = (): SocketRef => pick(wiresOf(scope))?.to ?? end("input");
  const point = () => ({ x: below(2000) - 500, y: below(1500) - 500 });
  const place = () => {
    const parent = random() < 0.3 ? undefined : pick(ids.filter((node) => isFrame(kind(node))));
    return { parent, slot: parent && pick(shapeOf(scope, parent).slots)?.id };
  };
  const offered = [...scope.library.definitions.values()].filter(
    ({ category, origin }) => category || origin !== "built-in",
  );
  const rare = offered.filter((definition) => definition.kind !== "verse" || definition.effect);
  const type = () => pick(random() < 0.5 ? rare : offered).type;
  const carrier = idWhere((node) => kind(node)?.carries);
  const carried = () => (scope.nodes[carrier] && pick(carriedSockets(scope.nodes[carrier]))?.key) ?? "none";
  const slotted = idWhere((node) => kind(node)?.slots);
  const control = idWhere((node) => kind(node)?.type === "@control");
  const side = pick(["inputs", "outputs"] as const);
  const groupKey = () => pick(scope.group?.[side] ?? [])?.key ?? "none";

  const valueFor = ({ node, socket }: SocketRef): Value => {
    const input = scope.nodes[node] && shapeOf(scope, node).inputs.find(({ key }) => key === socket);
    if (!input) return 0;
    if (input.options) return below(input.options.length);
    if (input.type === "text") return pick(socket === "formula" ? FORMULAS : LABELS);
    if (input.type === "toggle") return random() < 0.5;
    return socketValue(input, input.type === "file" ? "photo.png" : (input.min ?? 0) + below(8));
  };
  const sensibleWire = () => {
    const from = end("output");
    const check = connectionCheck(scope, from);
    return connect(target, from, pick(ends("input").filter((to) => !check(to))) ?? end("input"));
  };
  const extend = () => {
    const loose = anyEnd();
    const fitting = pick(
      offered.filter((definition) => random() < 0.2 && acceptsWire(scope, loose, definition)),
    );
    return addNode(target, fitting?.type ?? type(), { connect: loose });
  };
  const edits: [weight: number, name: string, apply: () => EditResult][] = [
    [8, "add", () => addNode(target, type(), { at: point(), place: place() })],
    [6, "extend", extend],
    [2, "add into a wire", () => addNode(target, type(), { splice: wired() })],
    [2, "view", () => addNode(target, pick(["@viewer", "@output"]), { connect: end("output") })],
    [10, "connect", sensibleWire],
    [2, "connect blindly", () => connect(target, end("output"), end("input"))],
    [2, "connect to a node", () => edit(target, (draft) => joinToNode(draft, anyEnd(), id()))],
    [1, "move a wire", () => moveWire(target, wired(), end("input"))],
    [1, "splice", () => spliceNode(target, id(), wired())],
    [1, "disconnect", () => disconnect(target, [wired()])],
    [1, "move", () => moveNodes(target, some(), point())],
    [4, "reparent", () => reparentNodes(target, some(), place(), point())],
    [2, "wrap", () => wrapInStanza(target, some(), pick(offered.filter(isFrame)).type)],
    [3, "set", () => ((to) => setValue(target, to, valueFor(to), below(3)))(end("input"))],
    [1, "reset", () => resetValue(target, end("input"))],
    [1, "keyframe", () => toggleKeyframe(target, end("input"), below(3))],
    [1, "ease", () => setEasing(target, end("input"), below(3), pick(EASINGS))],
    [1, "rename", () => renameNode(target, id(), pick(LABELS))],
    [1, "bypass", () => setBypassed(target, [id()], random() < 0.7)],
    [1, "collapse", () => setCollapsed(target, [id()], random() < 0.5)],
    [
      1,
      "reorder",
      () =>
        reorderEffect(
          target,
          idWhere((node) => kind(node)?.effect),
          below(3),
        ),
    ],
    [1, "add carried", () => addCarried(target, carrier)],
    [1, "retype carried", () => updateCarried(target, carrier, carried(), { type: pick(VALUE_TYPES) })],
    [1, "remove carried", () => removeCarried(target, carrier, carried())],
    [1, "add slot", () => addSlot(target, slotted)],
    [1, "remove slot", () => removeSlot(target, slotted, pick(["a", "b", "c"]))],
    [2, "split", () => splitHere(target, wired().node)],
    [2, "fuse", () => fusePoems(target, some())],
    [2, "promote", () => promoteToControl(target, end("input"))],
    [1, "demote", () => demoteControl(target, control)],
    [1, "retype control", () => updateControl(target, control, { type: pick(VALUE_TYPES) })],
    [1, "delete", () => deleteNodes(target, [id()])],
    [2, "delete and reconnect", () => deleteAndReconnect(target, [id()])],
    [1, "paste", () => pasteNodes(target, copyNodes(target, some()), { at: point(), place: place() })],
    [1, "duplicate", () => duplicateNodes(target, [id()])],
    [3, "group", () => groupNodes(target, some(), pick(LABELS))],
    [
      3,
      "ungroup",
      () =>
        ungroupNode(
          target,
          idWhere((node) => kind(node)?.group),
        ),
    ],
    [1, "remove group", () => removeGroup(target, pick(Object.keys(target.document.groups ?? {})) ?? "none")],
  ];
  if (scope.group) {
    edits.push(
      [4, "expose", () => exposeSocket(target, anyEnd())],
      [2, "add group socket", () => addGroupSocket(target, side, { type: pick(VALUE_TYPES) })],
      [
        2,
        "retype group socket",
        () => updateGroupSocket(target, side, groupKey(), { type: pick(VALUE_TYPES) }),
      ],
      [2, "remove group socket", () => removeGroupSocket(target, side, groupKey())],
    );
  }
  const [, name, apply] = pick(edits.flatMap((entry) => Array.from({ length: entry[0] }, () => entry)));
  return { name, result: apply() };
}
