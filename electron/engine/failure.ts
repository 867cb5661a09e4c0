import type { RunFailure } from "#shared/protocol/engine";

/** Where in the graph something happens. */
export interface Site {
  node?: string;
  kernel?: string;
}

/** Ends a job as failed, leaving the process fit for the next. */
export class JobFailure extends Error {
  constructor(readonly failure: RunFailure) {
    super(failure.kind);
  }
}

export class JobCancelled extends Error {}

/** A command failed on the device. Drivers do not recover from that within a process. */
export class DeviceLost extends Error {}

export function refuse(kind: "memory" | "device" | "launch", message: string, site: Site = {}): never {
  throw new JobFailure({ kind, message, node: site.node, kernel: site.kernel });
}

export function formatBytes(byteLength: number): string {
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, byteLength)) / 10));
  return `${Number((byteLength / 1024 ** power).toFixed(2))} ${units[power]}`;
}
