import { PICTURE_KEY } from "../../library/scribble-node";
import { isPerItem } from "../checks/structure";
import {
  type FlatGraph,
  type FlatNode,
  framesAround,
  type Place,
  type Port,
  poemOf,
  portOf,
} from "./flat-graph";

/**
 * Carries out the Picture sockets of distortions. What is wired into one is copied with the distorted
 * point as its position, so patterns stay sharp, and a photo behind many distortions is read once.
 */
export class Distortions {
  private readonly results = new Map<FlatNode, Port | undefined>();
  /** What was wired into each distortion's Picture, by `valueId`, which its copies share. */
  private readonly pictures = new Map<string, Port>();
  /** The wires as they were, of nodes that have been rewired. */
  private readonly formerWires = new Map<FlatNode, ReadonlyMap<string, Port>>();

  constructor(private readonly graph: FlatGraph) {
    for (const node of graph.nodes) {
      const picture = node.definition.distorts && node.wires.get(PICTURE_KEY);
      if (!picture) continue;
      this.pictures.set(node.valueId, picture);
      node.wires.delete(PICTURE_KEY);
    }
  }

  /** Rewires each of a node's inputs that reads a distortion's picture. */
  expand(node: FlatNode): void {
    this.formerWires.set(node, new Map(node.wires));
    for (const [key, wired] of node.wires) {
      let port: Port | undefined = wired;
      while (port?.node.definition.distorts && port.socket.key === PICTURE_KEY)
        port = this.pictureOf(port.node);
      if (port) node.wires.set(key, port);
      else node.wires.delete(key);
    }
  }

  private pictureOf(distortion: FlatNode): Port | undefined {
    if (!this.results.has(distortion)) this.results.set(distortion, this.lookUp(distortion));
    return this.results.get(distortion);
  }

  private lookUp(distortion: FlatNode): Port | undefined {
    const picture = this.pictures.get(distortion.valueId);
    if (!picture) return undefined;
    const place: Place = { parent: distortion.parent, slot: distortion.slot };
    const at = portOf(
      this.graph.copy(distortion, { backward: true }),
      distortion.definition.distorts?.output,
    );
    const frames = framesAround(distortion);
    const poem = poemOf(distortion);
    const copies = new Map<FlatNode, FlatNode>();
    // The distortion may itself be a copy, within copies of the frames that its picture knows.
    const enclosing = (node: FlatNode): FlatNode | undefined =>
      frames.find(({ valueId }) => valueId === node.valueId);

    const copyOf = (node: FlatNode): FlatNode => {
      const known = copies.get(node);
      if (known) return known;
      const isNested = node.parent !== undefined && !enclosing(node.parent);
      const where = isNested ? { parent: copyOf(node.parent as FlatNode) } : { ...place, at };
      const copy = this.graph.copy(node, where);
      copies.set(node, copy);
      return copy;
    };
    const moved = (port: Port): Port => {
      if (!isPerItem(port.socket) || poemOf(port.node) !== poem) return port;
      const frame = enclosing(port.node);
      if (!frame) return { node: copyOf(port.node), socket: port.socket };
      if (port.socket.key === "position") return at;
      if (frame !== poem || port.socket.key !== "uv") return { node: frame, socket: port.socket };
      return portOf(
        this.graph.add("position_fraction", { owner: distortion, ...place, wires: { position: at } }),
      );
    };

    const wires = { value: moved(picture) };
    const result = this.graph.add("pass_on", {
      owner: distortion,
      label: distortion.label,
      ...place,
      as: "color",
      at,
      wires,
    });
    for (const [original, copy] of copies) {
      for (const socket of copy.inputs) {
        const port = (this.formerWires.get(original) ?? original.wires).get(socket.key);
        if (port) copy.wires.set(socket.key, socket.whole ? port : moved(port));
      }
    }
    return portOf(result);
  }
}
