import type { RunFailure } from "#shared/protocol/engine";
import type { Activity } from "#shared/protocol/engine-messages";

/** Drivers may put off allocating a buffer until a launch needs it. */
const CAUSES: Record<string, string> = {
  SIGKILL: "The system ended it, perhaps for lack of memory.",
  CL_MEM_OBJECT_ALLOCATION_FAILURE: "The device has too little free memory. Try a smaller size.",
  CL_OUT_OF_HOST_MEMORY: "This computer has too little free memory. Try a smaller size.",
};

function subjectOf(activity: Activity | undefined): string {
  return activity?.kernel ? `"${activity.kernel}"` : "the graph";
}

function crash(message: string, activity: Activity | undefined): RunFailure {
  return { kind: "crash", message, node: activity?.node, kernel: activity?.kernel };
}

/** `reason` is the process's signal or exit code, or the error of a device that failed. */
export function crashFailure(reason: string, activity: Activity | undefined): RunFailure {
  const subject = subjectOf(activity);
  if (/^CL_(DEVICE_NOT_|INVALID_DEVICE$)/.test(reason)) {
    return { kind: "device", message: `The device is no longer available (${reason}). Choose another.` };
  }
  if (activity?.phase === "building") {
    return crash(`The driver's compiler crashed on ${subject} (${reason}). Try another device.`, activity);
  }
  const cause =
    CAUSES[reason] ??
    "It may reach outside a buffer, use too much private memory, or run too long for the driver.";
  return crash(`The engine stopped while running ${subject} (${reason}). ${cause}`, activity);
}

export function buildTimeoutFailure(timeoutMs: number, activity: Activity | undefined): RunFailure {
  const message = `The driver's compiler did not finish ${subjectOf(activity)} within ${timeoutMs / 1000} s.`;
  return crash(`${message} Simplify it or try another device.`, activity);
}
