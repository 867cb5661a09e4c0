import { byteLengthOf } from "../../library/c-types";
import { type Expression, operate, product } from "../../plan/expression";
import { formatOf } from "../flat/edges";
import { bufferBinding, type Extents } from "../flat/extents";
import { type Extent, type Port, poemOf, portKey, portOf } from "../flat/flat-graph";
import { carriedSockets, currentKey } from "../shape";
import { Names } from "./names";

export interface BufferInfo {
  name: string;
  /** The output that first writes it. */
  port: Port;
  format: string;
  extent: Extent;
  byteLength: Expression;
}

const PICTURE_BYTES: Record<string, number> = { srgb8: 4, srgb16: 8 };

/** The output whose buffer a port shares, or the port itself. */
function firstWriter(port: Port): Port {
  const { node, socket } = port;
  if (node.definition.kind === "passes") {
    return portOf(
      node,
      carriedSockets(node.source).find(({ key }) => currentKey(key) === socket.key)?.key ?? socket.key,
    );
  }
  const before = bufferBinding(port)?.role === "inout" ? node.wires.get(socket.key) : undefined;
  return before && poemOf(before.node) === poemOf(node) ? firstWriter(before) : port;
}

/** Names and sizes the buffers behind `whole` outputs. */
export class Buffers {
  private readonly byPort = new Map<string, BufferInfo>();
  private readonly names = new Names();

  constructor(private readonly extents: Extents) {}

  get all(): BufferInfo[] {
    return [...this.byPort.values()];
  }

  of(wired: Port): BufferInfo {
    const port = firstWriter(wired);
    const known = this.byPort.get(portKey(port));
    if (known) return known;
    const format = formatOf(port);
    const extent = this.extents.of(port);
    const { bytes, times = 1 } = bufferBinding(port)?.options ?? {};
    const itemBytes =
      Number(bytes ?? PICTURE_BYTES[format] ?? byteLengthOf(port.socket.type)) * Number(times);
    const name = this.names.issue(`${port.node.label} ${format}`);
    const exact = operate("*", product(extent), itemBytes);
    // Buffers are cleared and copied by the word.
    const byteLength = itemBytes % 4 === 0 ? exact : operate("*", operate("ceil", operate("/", exact, 4)), 4);
    const buffer = { name, port, format, extent, byteLength };
    this.byPort.set(portKey(port), buffer);
    return buffer;
  }
}
