import type { Socket } from "../../library/types";
import { fail } from "../../protocol/diagnostic-error";
import { isPerItem } from "../checks/structure";
import { importedBinding } from "../imported/buffers";
import type { SocketType } from "../schema";
import { carriedSockets, nextKey } from "../shape";
import { conversionSteps } from "./conversions";
import { bufferBinding, type Extents, sameExtent } from "./extents";
import {
  type Extent,
  type FlatGraph,
  type FlatNode,
  framesAround,
  lentAt,
  type NewNode,
  type Place,
  type Port,
  passesAround,
  placeOf,
  placeOfInput,
  poemOf,
  portKey,
  portOf,
} from "./flat-graph";
import { measure } from "./host-values";

/** The verses that give what a poem lends, but for `uv`, which follows from the position. */
const ITEM_VERSES: Record<string, string> = {
  position: "item_position",
  cell: "item_cell",
  index: "item_index",
};

/** How a buffer's items are laid out: the name of their type, or of a format with its own load and store. */
export function formatOf(port: Port): string {
  return port.node.format ?? bufferBinding(port)?.options.format ?? port.socket.type;
}

const verseFor = (action: "load" | "store", format: string, type: SocketType): string =>
  format === type ? action : `${action}_${format}`;

/**
 * Writes out what wires do by themselves: loads, stores, resampling and conversions. Afterwards a
 * wire joins sockets of one type, and is a host value, a buffer in the format that its reader wants,
 * or a value within one poem.
 */
export class Edges {
  private readonly made = new Map<string, Port>();
  private readonly handedBack = new Set<string>();

  constructor(
    private readonly graph: FlatGraph,
    private readonly extents: Extents,
  ) {}

  connect(node: FlatNode): void {
    const { type, kind } = node.definition;
    if (type === "@size") return;
    if (kind === "passes") {
      for (const { key } of carriedSockets(node.source)) this.connectState(node, key, nextKey(key));
    } else if (type === "@feedback") this.connectState(node, "start", "next");
    else {
      for (const socket of node.inputs) {
        const port = node.wires.get(socket.key);
        if (port && !socket.host)
          node.wires.set(
            socket.key,
            (socket.whole ? this.whole : this.perItem).call(this, node, socket, port),
          );
      }
    }
  }

  private once(key: string, make: () => Port): Port {
    return this.made.getOrInsertComputed(key, make);
  }

  private whole(node: FlatNode, socket: Socket, port: Port): Port {
    const binding =
      importedBinding(node, socket.key) ??
      node.definition.code?.bindings.find(({ key, buffer }) => buffer && key === socket.key);
    const format = node.format ?? binding?.options.format ?? socket.type;
    if (port.socket.host && binding?.role === "inout")
      return this.copy(port, socket.type, format, this.extents.canvas);
    return this.buffer(port, socket.type, format);
  }

  /** An output as a buffer of its own size. */
  buffer(port: Port, type: SocketType, format: string = type): Port {
    if (port.socket.whole && port.socket.type === type && formatOf(port) === format) return port;
    return this.once(`${portKey(port)} as ${format}`, () =>
      isPerItem(port.socket)
        ? this.store(port, type, format, placeOf(port))
        : this.copy(port, type, format, this.extents.of(port)),
    );
  }

  private store(value: Port, as: SocketType, format: string, place: Place, label = value.node.label): Port {
    return portOf(
      this.graph.add(verseFor("store", format, as), {
        owner: value.node,
        label,
        ...place,
        as,
        wires: { value },
      }),
    );
  }

  /** A new poem that reads an output at any size and stores it. */
  copy(
    port: Port,
    type: SocketType,
    format: string,
    extent: Extent,
    parent = passesAround(port),
    owner = port.node,
  ): Port {
    const label = `${owner.label} ${format}`;
    return this.store(port, type, format, {
      parent: this.graph.add("@poem", { owner, label, parent, extent }),
    });
  }

  /** A new poem that averages a picture down to a smaller size. */
  shrink(port: Port, format: string, extent: Extent, owner: FlatNode): Port {
    const poem = this.graph.add("@poem", { owner, label: `Fit ${owner.label}`, extent });
    const average = this.taps("covered_pixels", port, { owner, parent: poem });
    return this.store(average, "color", format, { parent: poem }, owner.label);
  }

  /** The state that a loop hands on must have the size of the one it replaces, and a buffer to itself. */
  private connectState(node: FlatNode, startKey: string, endKey: string): void {
    const socket = node.inputs.find(({ key }) => key === startKey) as Socket;
    const { type } = socket;
    const start =
      node.wires.get(startKey) ??
      fail("unwired", `${node.label} needs a picture or a list wired into "${socket.label}".`, {
        node: node.origin,
        socket: startKey,
      });
    const first = start.socket.host
      ? this.copy(start, type, type, this.extents.canvas)
      : this.buffer(start, type);
    node.wires.set(startKey, first);
    const end = node.wires.get(endKey);
    if (!end) return;
    const loop = node.definition.kind === "passes" ? node : undefined;
    const extent = this.extents.of(first);
    const fits = !end.socket.host && sameExtent(this.extents.of(end), extent);
    const isOwn =
      !loop ||
      (poemOf(end.node) !== undefined && passesAround(end) === loop && !this.handedBack.has(portKey(end)));
    this.handedBack.add(portKey(end));
    node.wires.set(
      endKey,
      fits && isOwn ? this.buffer(end, type) : this.copy(end, type, type, extent, loop, node),
    );
  }

  private perItem(node: FlatNode, socket: Socket, wired: Port): Port {
    const poem = poemOf(node) as FlatNode;
    const place = placeOfInput(node, socket);
    let port = wired;
    if (port.node === poem) port = this.lentByPoem(poem, port.socket.key);
    else if (port.socket.whole || (isPerItem(port.socket) && poemOf(port.node) !== poem))
      port = this.load(node, place, port);
    for (const type of conversionSteps(port.socket.type, socket.type)) {
      const value = port;
      const where = value.socket.host ? { parent: poem } : value.socket.inner ? place : placeOf(value);
      port = this.once(`${portKey(value)} ${type} ${where.parent?.id} ${where.slot}`, () =>
        portOf(
          this.graph.add(type, {
            owner: node,
            label: `${value.node.label} as ${socket.type}`,
            ...where,
            wires: { value },
          }),
        ),
      );
    }
    return port;
  }

  private lentByPoem(poem: FlatNode, key: string): Port {
    return this.once(`${poem.id} lends ${key}`, () => {
      const wires = key === "uv" ? { position: portOf(poem, "position") } : undefined;
      return portOf(
        this.graph.add(ITEM_VERSES[key] ?? "position_fraction", {
          owner: poem,
          label: "item",
          parent: poem,
          wires,
        }),
      );
    });
  }

  private read(port: Port, node: NewNode): Port {
    const as = port.socket.type;
    const buffer = isPerItem(port.socket) ? this.buffer(port, as) : port;
    const type = verseFor("load", formatOf(buffer), as);
    return portOf(
      this.graph.add(type, { ...node, label: port.node.label, as, wires: { ...node.wires, buffer } }),
    );
  }

  private sizeOf(port: Port): NewNode["given"] {
    const extent = this.extents.of(port);
    return { width: measure(extent, "width"), height: measure(extent, "height") };
  }

  /** A stanza of core/resampling.qbl, reading the pixels that it asks for from `port`. */
  private taps(type: string, port: Port, node: NewNode): Port {
    const stanza = this.graph.add(type, { ...node, given: this.sizeOf(port) });
    stanza.wires.set(
      "tap",
      this.read(port, { owner: node.owner, parent: stanza, wires: { index: portOf(stanza, "index") } }),
    );
    return portOf(stanza);
  }

  private load(owner: FlatNode, place: Place, port: Port): Port {
    const poem = poemOf(owner) as FlatNode;
    const [extent, domain] = [this.extents.of(port), this.extents.domainOf(poem)];
    const position = this.readingPosition(owner, place);
    const at = extent.length === 2 && position?.node !== poem ? position : undefined;
    const where: NewNode = at ? { owner, ...place } : { owner, parent: poem };
    return this.once(`${portKey(port)} in ${where.parent?.id} ${where.slot} at ${at && portKey(at)}`, () => {
      const index = portOf(poem, "index");
      if (extent.length === 0) return this.read(port, { ...where, given: { index: 0 } });
      if (!at && sameExtent(extent, domain)) return this.read(port, { ...where, wires: { index } });
      const as = port.socket.type;
      if (!at && (extent.length !== 2 || domain.length !== 2)) {
        return portOf(
          this.graph.add("load_or_zero", {
            ...where,
            label: port.node.label,
            as,
            wires: { buffer: port, index },
          }),
        );
      }
      const given = this.sizeOf(port);
      const pixel = portOf(
        this.graph.add(at ? "pixel_at" : "pixel_under", { ...where, given, wires: at && { position: at } }),
      );
      if (as === "color") return this.taps("between_pixels", port, { ...where, wires: { place: pixel } });
      const nearest = portOf(this.graph.add("nearest_pixel", { ...where, given, wires: { place: pixel } }));
      return this.read(port, { ...where, wires: { index: nearest } });
    });
  }

  /** Where pictures are read: at a distortion's point or a frame's position, whichever is nearer. */
  private readingPosition(reader: FlatNode, place: Place): Port | undefined {
    const lent = lentAt(place, "position");
    const around = [reader, ...framesAround(reader)];
    const nearest = around.find((node) => node.at || node === lent?.node);
    return nearest === lent?.node ? lent : nearest?.at;
  }
}
