import { z } from "zod";
import { documentSchema } from "../graph/schema";
import type { Diagnostic } from "../scribble/types";
import type { KernelProfile, RunProgress, TimelineEvent } from "./engine";

const sizeSchema = z.object({ width: z.int().positive(), height: z.int().positive() });

/** Asks for the document's results. The newest request wins over any that have not finished. */
export const previewRequestSchema = z.object({
  /** Grows with each request, and comes back as `revision` and as `ViewerMessage.tag`. */
  revision: z.int(),
  document: documentSchema,
  /** The picture's size on screen. The canvas is drawn at this size, and larger pictures shrink to it. */
  size: sizeSchema,
  deviceId: z.string().optional(),
  /** An output socket to show in place of the viewer's picture. `node` is a path, as in `Diagnostic.node`. */
  probe: z.object({ node: z.string(), socket: z.string() }).optional(),
  frame: z.number(),
  /** A new value resets Feedback nodes. */
  epoch: z.int(),
  pointer: z.object({ x: z.number(), y: z.number(), pressed: z.boolean() }).optional(),
  /** Check and compile, but run nothing. */
  paused: z.boolean().optional(),
});

export type PreviewRequest = z.infer<typeof previewRequestSchema>;

/**
 * Outputs arrive on the viewer's port. The picture has this name and the format `srgb8`; so has a
 * probe's value, in its own format unless it is a picture. An Output node's value is named by the
 * node's id, and a chart's lists by `id/x` and `id/y`.
 */
export const VIEW_OUTPUT = "@view";

/** Lines of generated text that belong to a node. Lines count from 1; both ends are included. */
export interface NodeLines {
  node: string;
  first: number;
  last: number;
}

/** The whole graph as text, as the drawer shows it. */
export interface GeneratedCode {
  scribble: string;
  opencl: string;
  scribbleLines: NodeLines[];
  openclLines: NodeLines[];
}

export interface PoemProfile extends KernelProfile {
  node: string;
  itemCount: number;
}

export interface PreviewReport {
  profile: PoemProfile[];
  timeline: TimelineEvent[];
  /** Builds by the driver since the session began. */
  totalBuildCount: number;
  /** The buffers behind wires that leave poems, by `node/socket` of their source. */
  wireByteLengths: Record<string, number>;
  printed: string;
  /** The size that an export of the picture shown has by default. */
  fullSize?: { width: number; height: number };
}

export type PreviewEvent = { revision: number } & (
  | ({ kind: "progress" } & RunProgress)
  /**
   * Ends every request that no newer one overtook. Without a report nothing ran: see the
   * diagnostics, which replace all earlier ones.
   */
  | { kind: "settled"; diagnostics: Diagnostic[]; report?: PreviewReport }
);
