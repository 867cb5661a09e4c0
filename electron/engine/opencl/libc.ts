import koffi from "koffi";

const PROT_READ_WRITE = 3;
const MAP_PRIVATE_ANONYMOUS = process.platform === "linux" ? 0x22 : 0x1002;
const MADV_HUGEPAGE = 14;

type Call = (...values: unknown[]) => number | bigint;
const declared = new Map<string, Call>();

/** Declared at first use, since koffi cannot be configured once a library is loaded. */
function libc(prototype: string): Call {
  return declared.getOrInsertComputed(prototype, () => koffi.load(null).func(prototype));
}

export const canMapMemory = process.platform !== "win32";

/** Memory straight from the system, or nothing if it refuses. Free it with `unmapMemory`. */
export function mapMemory(byteLength: number): bigint | undefined {
  const mmap = libc("intptr_t mmap(void *, size_t, int, int, int, long)");
  const address = BigInt(mmap(null, byteLength, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0));
  if (address === -1n) return undefined;
  // Large pages spare page faults on first touch, and address lookups when points are scattered.
  if (process.platform === "linux")
    libc("int madvise(void *, size_t, int)")(address, byteLength, MADV_HUGEPAGE);
  return address;
}

export function unmapMemory(address: bigint, byteLength: number): void {
  libc("int munmap(void *, size_t)")(address, byteLength);
}

/** Pushes out what a driver printed through C's buffered streams. On Windows each driver has its own. */
export function flushCStreams(): void {
  if (process.platform !== "win32") libc("int fflush(void *)")(null);
}
