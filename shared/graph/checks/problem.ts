import type { Socket } from "../../library/types";
import type { Diagnostic } from "../../scribble/types";
import type { Scope } from "../shape";
import { labelOf } from "./structure";

/** A broken rule, before it is known where it was found. */
export interface Fault {
  code: string;
  message: string;
}

/** `node` is an id in the scope that was checked. A wire's problem has the `socket` that the wire feeds. */
export type Problem = Diagnostic & { node: string };

/** As in: Blur's "Radius". */
export function socketName(scope: Scope, id: string, socket: Socket): string {
  return `${labelOf(scope, id)}'s "${socket.label}"`;
}
