import type { Socket } from "../../library/types";
import { type FlatNode, inputNamed, type Port, portKey, portOf } from "../flat/flat-graph";
import type { ValueType } from "../schema";
import { carriedSockets, currentKey, nextKey, slotKey } from "../shape";
import type { Variable } from "./body";
import { CallWriter, codeOf, type PoemParts } from "./call-writer";
import type { Schedule } from "./schedule";

/** The variables that a stanza's user-made values live in, by key. */
type Carried = ReadonlyMap<string, Variable>;

/** Writes the nodes of a frame as statements, and those of the stanzas in it as their blocks. */
export class BlockWriter {
  private readonly calls: CallWriter;
  private readonly wanted: Set<string>;

  constructor(
    private readonly parts: PoemParts,
    private readonly schedule: Schedule,
    nodes: readonly FlatNode[],
  ) {
    this.calls = new CallWriter(parts);
    this.wanted = new Set(nodes.flatMap(({ wires }) => [...wires.values()].map(portKey)));
  }

  writeBlock(frame: FlatNode, slot?: string, carried: Carried = new Map()): void {
    const stages = this.schedule.stagesOf(frame, slot);
    const takes = frame.inputs.filter((socket) => socket.inner && socket.slot === slot);
    const lent = frame.outputs.filter(({ inner }) => inner).map((socket) => ({ node: frame, socket }));
    const copyLent = (varying: boolean): void => {
      for (const port of lent) {
        if (this.wanted.has(portKey(port)) && this.schedule.varies(port) === varying)
          this.copyLent(port, carried);
      }
    };
    const sourceStages = takes.map(({ key }) => stages.get(frame.wires.get(key)?.node ?? frame) ?? 0);
    // Within one lane a jump may skip the rest of the block, so there the hand-backs come last.
    const takeStage = this.parts.body.isPinned ? Number.POSITIVE_INFINITY : Math.max(0, ...sourceStages) | 1;
    const steps: [stage: number, write: () => void][] = [
      [0, () => copyLent(false)],
      [1, () => copyLent(true)],
      ...[...stages].map(([node, stage]): [number, () => void] => [stage, () => this.writeNode(node)]),
      [takeStage, () => this.handBack(frame, takes, carried)],
    ];
    for (const [, write] of steps.sort(([a], [b]) => a - b)) write();
  }

  /** A copy on entering the block, so that an inner stanza's names and the hand-backs cannot change it. */
  private copyLent(port: Port, carried: Carried): void {
    const { body } = this.parts;
    const { node, socket } = port;
    body.node = node.origin;
    if (this.schedule.varies(port)) body.enterLanes();
    const binding = codeOf(node).bindings.find(({ role, key }) => role === "lends" && key === socket.key);
    const variable = [...carried].find(([key]) => currentKey(key) === socket.key)?.[1];
    const value = variable ? body.read(variable) : `${binding?.name}${binding?.lanes ? "[_lane]" : ""}`;
    this.calls.bind(
      port,
      body.declare(`${node.label} ${socket.key}`, this.calls.cTypeOf(socket, node), value),
    );
  }

  private handBack(frame: FlatNode, takes: readonly Socket[], carried: Carried): void {
    const { body, definitions } = this.parts;
    body.node = frame.origin;
    for (const socket of takes) {
      if (socket.wireOnly && !frame.wires.has(socket.key)) continue;
      body.enterLanes();
      const { bindings, tags } = codeOf(frame);
      const isFor = (key: string): boolean => (socket.slot ? slotKey(socket.slot, key) : key) === socket.key;
      const binding = bindings.find(({ role, key }) => role === "takes" && isFor(key));
      const variable = [...carried].find(([key]) => isFor(nextKey(key)))?.[1];
      const target = variable ? body.read(variable) : `${binding?.name}${binding?.lanes ? "[_lane]" : ""}`;
      const value = this.calls.input(frame, socket);
      const [masked] = variable && tags.mask ? definitions.find("verse hand_back_if") : [];
      const verse = masked && definitions.use(masked, socket.type as ValueType, frame.origin);
      // A point copied whole from lane to lane is one 64-bit move, which halves the width of the loop's vectors.
      const isLanePoint = socket.type === "point" && binding?.lanes && frame.wires.has(socket.key);
      const copy = isLanePoint ? `(qb_point){${value}.x, ${value}.y}` : value;
      body.write(
        verse ? `@VCALL ${verse}(${tags.mask}[_lane], ${value}, &${target});` : `${target} = ${copy};`,
      );
    }
  }

  private declareCarried(node: FlatNode): Carried {
    const { body } = this.parts;
    const { carries } = node.definition;
    return new Map(
      (carries ? carriedSockets(node.source) : []).map(({ key }) => {
        const port = portOf(node, key);
        body.enterLanes();
        const initial = carries === "loop" ? this.calls.input(node, inputNamed(node, key)) : undefined;
        const variable = body.declare(`${node.label} ${key}`, this.calls.cTypeOf(port.socket, node), initial);
        this.calls.bind(port, variable);
        return [key, variable];
      }),
    );
  }

  private writeNode(node: FlatNode): void {
    const { body, definitions } = this.parts;
    body.node = node.origin;
    const carried = this.declareCarried(node);
    const call = this.calls.call(node, this.schedule.placementOf(node) === "lane");
    if (node.definition.kind === "verse") {
      body.write(`${call};`);
      return;
    }
    const writeSlots = (): void => {
      if (node.slots.length === 0) this.writeBlock(node, undefined, carried);
      else definitions.useKey("stanza in_slot", node.origin);
      for (const [index, { id }] of node.slots.entries()) {
        body.node = node.origin;
        body.block(`@SCALL in_slot(${index})`, () => this.writeBlock(node, id, carried));
      }
    };
    body.block(call, writeSlots, codeOf(node).tags.lanes === "inside");
  }
}
