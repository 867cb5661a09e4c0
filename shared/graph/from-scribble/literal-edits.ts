import { toLinear, toSrgb } from "../../library/srgb";
import type { Library, Socket } from "../../library/types";
import { scopeOf } from "../edits/edit";
import { setValue } from "../edits/values";
import type { GraphDocument, SocketRef, Value } from "../schema";
import { shapeOf } from "../shape";
import { socketValue } from "../socket-types";
import { codeTokens } from "./graph-comment";

/** Each try writes the whole scribble. */
const MAX_TRIES = 300;

/** Gives nothing for a document that cannot be exported. */
export type WriteScribble = (document: GraphDocument) => Promise<string | undefined>;

function numberOf(token: string): number {
  if (token === "true" || token === "false") return Number(token === "true");
  return /^-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?f?$/i.test(token) ? Number.parseFloat(token) : Number.NaN;
}

const isSame = (a: number, b: number): boolean => Math.fround(a) === Math.fround(b);

/** The places where two scribbles differ. Nothing unless all of those are literals. */
function differences(written: readonly string[], wanted: readonly string[]): number[] | undefined {
  if (written.length !== wanted.length) return undefined;
  const places: number[] = [];
  for (const [at, token] of written.entries()) {
    if (token === wanted[at]) continue;
    const [is, should] = [token, wanted[at] as string].map(numberOf) as [number, number];
    if (Number.isNaN(is + should)) return undefined;
    if (!isSame(is, should)) places.push(at);
  }
  return places;
}

function isColorChannel({ type }: Socket, index: number): boolean {
  return type === "color" ? index < 3 : type === "ramp" && index % 5 >= 1 && index % 5 <= 3;
}

/** Each way to turn one number of the document that is written as `from` into `to`. */
function candidates(
  library: Library,
  document: GraphDocument,
  from: number,
  to: number,
): [SocketRef, Value][] {
  const scope = scopeOf({ library, document });
  return Object.entries(document.nodes).flatMap(([node, { values, wires, keyframes }]) =>
    shapeOf(scope, node).inputs.flatMap((socket): [SocketRef, Value][] => {
      const { key } = socket;
      const value = socketValue(socket, values?.[key]);
      if (typeof value === "string" || socket.wireOnly || wires?.[key] || keyframes?.[key]) return [];
      return [value].flat().flatMap((part, index): [SocketRef, Value][] => {
        const isChannel = isColorChannel(socket, index);
        if (!isSame(isChannel ? toLinear(Number(part)) : Number(part), from)) return [];
        const changed = isChannel ? toSrgb(to) : to;
        const single = typeof value === "boolean" ? to !== 0 : to;
        return [[{ node, socket: key }, Array.isArray(value) ? value.with(index, changed) : single]];
      });
    }),
  );
}

/**
 * The document whose export is `code`, if changing values is enough. A value is taken only when writing
 * the scribble again shows that it gives the edited literal, so the result never disagrees with the code.
 */
export async function withEditedLiterals(
  library: Library,
  exported: GraphDocument,
  code: string,
  write: WriteScribble,
): Promise<GraphDocument | undefined> {
  const wanted = codeTokens(code);
  const attempt = async (
    document: GraphDocument,
  ): Promise<{ document: GraphDocument; written: string[]; places?: number[] }> => {
    const written = codeTokens((await write(document)) ?? "");
    return { document, written, places: differences(written, wanted) };
  };
  let best = await attempt(exported);
  let triesLeft = MAX_TRIES;
  while (best.places?.length) {
    const { document, written, places } = best;
    const at = places[0] as number;
    // The nearer a socket's name stands before the literal, the likelier it is the one.
    const nearby = written.slice(Math.max(0, at - 20), at);
    const nearness = ([{ socket }]: [SocketRef, Value]): number =>
      nearby.findLastIndex((word) => word.endsWith(socket));
    const [from, to] = [written, wanted].map((tokens) => numberOf(tokens[at] as string)) as [number, number];
    for (const [ref, value] of candidates(library, document, from, to).sort(
      (a, b) => nearness(b) - nearness(a),
    )) {
      const changed = setValue({ library, document }, ref, value);
      if (!changed.ok || triesLeft-- <= 0) continue;
      const next = await attempt(changed.document);
      if (!next.places || next.places.includes(at) || next.places.length >= places.length) continue;
      best = next;
      break;
    }
    if (best.document === document) return undefined;
  }
  return best.places && best.document;
}
