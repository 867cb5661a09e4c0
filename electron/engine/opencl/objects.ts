import type { EngineStatistics } from "#shared/protocol/engine";
import { call, callForHandle, type FunctionName, type Handle } from "./library";

type Kind = keyof EngineStatistics["objects"];

const RELEASES: Record<Kind, FunctionName> = {
  context: "clReleaseContext",
  queue: "clReleaseCommandQueue",
  program: "clReleaseProgram",
  kernel: "clReleaseKernel",
  memory: "clReleaseMemObject",
  sampler: "clReleaseSampler",
  event: "clReleaseEvent",
};

export const liveObjects: Record<Kind, number> = {
  context: 0,
  queue: 0,
  program: 0,
  kernel: 0,
  memory: 0,
  sampler: 0,
  event: 0,
};

export function create(kind: Kind, name: FunctionName, ...values: unknown[]): Handle {
  const handle = callForHandle(name, ...values);
  liveObjects[kind]++;
  return handle;
}

/** Makes a `clEnqueue` call, supplying its last three parameters, and returns its event. */
export function enqueue(name: FunctionName, values: unknown[], after: Handle[]): Handle {
  const event: [Handle | null] = [null];
  call(name, ...values, after.length, after.length > 0 ? after : null, event);
  liveObjects.event++;
  return event[0] as Handle;
}

export function release(kind: Kind, handle: Handle): void {
  call(RELEASES[kind], handle);
  liveObjects[kind]--;
}
