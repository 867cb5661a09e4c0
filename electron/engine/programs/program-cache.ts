import { createHash } from "node:crypto";
import type { Device } from "../devices";
import { OpenClError } from "../opencl/errors";
import type { Handle } from "../opencl/library";
import type { BinaryStore } from "./binary-store";
import { BuildError, Program } from "./program";

const MAX_PROGRAMS = 128;

export interface ProgramText {
  source: string;
  options: string;
  key: string;
}

/** One device's built programs. Refusals are kept too, so that a broken graph's sliders build nothing. */
export class ProgramCache {
  /** In order of last use. */
  private readonly entries = new Map<string, Program | BuildError>();
  private compilerIsWarm = false;

  constructor(
    private readonly context: Handle,
    private readonly device: Device,
    private readonly store: BinaryStore,
  ) {}

  text(source: string, options: string): ProgramText {
    const { platform, name, version, driverVersion } = this.device.info;
    const setting = JSON.stringify([platform, name, version, driverVersion, options]);
    return { source, options, key: createHash("sha256").update(setting).update(source).digest("hex") };
  }

  inMemory({ key }: ProgramText): Program | BuildError | undefined {
    const entry = this.entries.get(key);
    if (entry && this.entries.delete(key)) this.entries.set(key, entry);
    return entry;
  }

  /** Brings it into memory, from the disk or else the compiler. Returns whether it was compiled. */
  async obtain(text: ProgramText): Promise<boolean> {
    const start = performance.now();
    const loaded = await this.load(text);
    const entry = loaded ?? (await this.compile(text));
    if (entry instanceof Program) entry.buildMs = performance.now() - start;
    this.entries.set(text.key, entry);
    return !loaded;
  }

  /** Call between jobs. The last job's programs stay, however many they are. */
  trim(inUseCount: number): void {
    for (const [key, entry] of this.entries) {
      if (this.entries.size <= Math.max(MAX_PROGRAMS, inUseCount)) return;
      this.entries.delete(key);
      if (entry instanceof Program) entry.release();
    }
  }

  /** PoCL's first compile in a process also loads its library of built-ins, which is most of the time. */
  async warmCompiler(): Promise<void> {
    if (this.compilerIsWarm || this.device.info.platform !== "Portable Computing Language") return;
    this.compilerIsWarm = true;
    const source = "__kernel void warm(__global int *out) { *out = get_global_id(0); }";
    (await Program.fromSource(this.context, this.device, source, "")).release();
  }

  private async load({ key, options }: ProgramText): Promise<Program | undefined> {
    const binary = await this.store.read(key);
    try {
      return binary && (await Program.fromBinary(this.context, this.device, binary, options));
    } catch (error) {
      if (error instanceof BuildError || error instanceof OpenClError) return undefined;
      throw error;
    }
  }

  private async compile({ key, source, options }: ProgramText): Promise<Program | BuildError> {
    try {
      const program = await Program.fromSource(this.context, this.device, source, options);
      this.compilerIsWarm = true;
      const binary = await program.binary().catch(() => undefined);
      if (binary?.length) await this.store.write(key, binary);
      return program;
    } catch (error) {
      if (error instanceof BuildError) return error;
      throw error;
    }
  }
}
