import type { GraphDocument } from "#shared/graph/schema";
import type { Library } from "#shared/library/types";
import type { JobInput, OutputData, RunProgress } from "#shared/protocol/engine";
import type { GeneratedCode, PreviewReport, PreviewRequest } from "#shared/protocol/preview";
import type { Diagnostic } from "#shared/scribble/types";
import type { Team } from "../devices/team";

/** A document, with what its node types and relative paths refer to. */
export interface Project {
  document: GraphDocument;
  /** The built-in and user nodes. */
  library: Library;
  directory: string;
}

/** A photo's pixels or a table's column, ready to upload. */
export interface SourceData extends JobInput {
  format: "srgb8" | "srgb16" | "number";
  /** Width and height, or length. */
  shape: number[];
  /** Said on the node that reads it. */
  warnings: string[];
}

export interface RenderOptions {
  deviceId?: string;
  /** Devices that share the work, in place of the engine and `deviceId`. */
  team?: Team;
  /** In place of the document's size. */
  size?: { width: number; height: number };
  /** Both ends included. By default frame 0 alone. */
  frames?: { first: number; last: number };
  /** Says which of those frames are not wanted. */
  skip?(frame: number): boolean;
  bitDepth?: 8 | 16;
  /** Runs every poem, even those whose results the engine still holds, for timing. */
  fresh?: boolean;
  signal?: AbortSignal;
  /** Over all frames, from 0 to 1. */
  onProgress?(fraction: number): void;
  /** What a device is busy with, by the label of its poem. */
  onActivity?(phase: RunProgress["phase"], label: string): void;
}

export interface RenderedFrame {
  frame: number;
  /** RGBA, not premultiplied, as `srgb8` or `srgb16`. Absent when the graph has no viewer. */
  picture?: OutputData;
  /** The Output nodes' data, named by their labels. */
  outputs: OutputData[];
  report: PreviewReport;
  warnings: Diagnostic[];
}

/** Keeps one window's viewer up to date. */
export interface PreviewSession {
  request(request: PreviewRequest, where: Omit<Project, "document">): void;
  /** The text of the last request's graph, as far as it can be written. */
  code(): Promise<GeneratedCode>;
  stop(): Promise<void>;
}
