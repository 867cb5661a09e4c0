import { DeviceLost, JobFailure, type Site } from "../failure";
import { hasCode, OpenClError } from "../opencl/errors";

/** Puts a driver's refusal into a user's words. Anything else is returned as it is. */
export function explainDriverError(error: unknown, { node, kernel }: Site): unknown {
  if (!(error instanceof OpenClError)) return error;
  const { code, message: detail } = error;
  const subject = kernel ? `"${kernel}"` : "the run";
  const failure = (kind: "memory" | "launch", sentence: string): JobFailure =>
    new JobFailure({ kind, message: `${sentence} (${detail}).`, node, kernel });

  if (hasCode(error, "CL_MEM_OBJECT_ALLOCATION_FAILURE", "CL_OUT_OF_HOST_MEMORY", "CL_INVALID_BUFFER_SIZE")) {
    return failure("memory", `The device has too little free memory for ${subject}. Try a smaller size`);
  }
  // Only a new process lists the devices again, and finds this one if it comes back.
  if (hasCode(error, "CL_DEVICE_NOT_AVAILABLE", "CL_DEVICE_NOT_FOUND", "CL_INVALID_DEVICE"))
    return new DeviceLost(code);
  if (hasCode(error, "CL_INVALID_KERNEL_NAME"))
    return failure("launch", `The program has no kernel ${subject}`);
  if (hasCode(error, "CL_INVALID_WORK_GROUP_SIZE", "CL_INVALID_WORK_ITEM_SIZE")) {
    return failure("launch", `The device cannot run ${subject} in work groups of this size`);
  }
  // A kernel that faulted earlier also shows as one of these, at whichever call comes next.
  if (
    hasCode(error, "CL_OUT_OF_RESOURCES", "CL_INVALID_COMMAND_QUEUE", "CL_INVALID_CONTEXT") ||
    !code.startsWith("CL_")
  ) {
    return new DeviceLost(code);
  }
  return failure("launch", `The driver refused ${subject}`);
}
