import { existsSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { EngineStatistics, OutputData } from "#shared/protocol/engine";
import {
  END_OF_PRINTING,
  type EngineMessage,
  type EngineSettings,
  type HostMessage,
  type JobMessage,
  REMOTE_DEVICE_VARIABLE,
} from "#shared/protocol/engine-messages";
import { piecesOf } from "#shared/protocol/engine-pieces";
import { REMOTE_PLATFORM } from "#shared/protocol/servers";
import { type Device, findDevices } from "./devices";
import { DeviceLost, JobCancelled, JobFailure, refuse } from "./failure";
import { InputStore } from "./input-store";
import { flushCStreams } from "./opencl/libc";
import { loadOpenCl } from "./opencl/library";
import { liveObjects } from "./opencl/objects";
import { BinaryStore } from "./programs/binary-store";
import { relayTo } from "./remote/relay";
import { DeviceSession } from "./run/device-session";
import { explainDriverError } from "./run/driver-errors";
import { JobControl, type Viewer } from "./run/job-control";
import { JobRun } from "./run/job-run";

const IDLE_MS = 400;
const STARTING_MS = 3000;
const MAX_MESSAGE_BYTES = 128 * 2 ** 20;

function describeEnd(error: unknown): EngineMessage {
  if (error instanceof JobCancelled) return { kind: "outcome", outcome: { status: "cancelled" } };
  if (error instanceof JobFailure)
    return { kind: "outcome", outcome: { status: "failed", failure: error.failure } };
  if (error instanceof DeviceLost) return { kind: "device-lost", reason: error.message };
  return { kind: "bug", stack: (error as Error).stack ?? String(error) };
}

/** Answers the host, which sends `start` first and then one job at a time. */
export class EngineServer {
  private settings!: EngineSettings;
  private devices: Device[] = [];
  private readonly sessions = new Map<Device, DeviceSession>();
  private readonly inputs = new InputStore((key) => this.send({ kind: "need-input", key }));
  private control?: JobControl;
  private idleTimer?: NodeJS.Timeout;

  constructor(
    private readonly send: (message: EngineMessage) => void,
    private readonly viewer: Viewer,
  ) {}

  receive(message: HostMessage): void {
    if (message.kind === "start") void this.start(message);
    else if (message.kind === "run") void this.run(message.job);
    else if (message.kind === "abort") this.control?.abort(message.atOnce);
    else if (message.kind === "input") this.inputs.receive(message.key, message);
    else this.send({ kind: "statistics", statistics: this.statistics() });
  }

  private async start(settings: EngineSettings): Promise<void> {
    this.settings = settings;
    try {
      const remoteDevice = process.env[REMOTE_DEVICE_VARIABLE];
      if (remoteDevice) await relayTo(remoteDevice);
    } catch (error) {
      const reason = `Both its port and the next must be open (${(error as Error).message}).`;
      this.send({ kind: "started", list: { devices: [], broken: [{ driver: REMOTE_PLATFORM, reason }] } });
      return;
    }
    try {
      loadOpenCl();
    } catch (error) {
      const advice = `The system's OpenCL library could not be loaded (${(error as Error).message}).`;
      this.send({ kind: "started", list: { devices: [], broken: [], advice } });
      return;
    }
    const { devices, broken } = await findDevices(async (platform) => {
      if (settings.skippedPlatforms.includes(platform)) return false;
      this.send({ kind: "listing", platform });
      // The message must have left the process before the driver can end it.
      await sleep(1);
      return true;
    });
    this.devices = devices;
    this.send({ kind: "started", list: { devices: devices.map(({ info }) => info), broken } });
    // With programs on disk, the first job most likely needs no compiler, and the window is still starting.
    this.warmWhenIdle(devices[0], existsSync(this.programDirectory) ? STARTING_MS : IDLE_MS);
  }

  private async run(job: JobMessage): Promise<void> {
    clearTimeout(this.idleTimer);
    const control = new JobControl(job, this.viewer, this.send);
    this.control = control;
    const device = this.devices.find(({ info }) => info.id === job.deviceId);
    let end: EngineMessage;
    try {
      if (!device) refuse("device", `The device "${job.deviceId}" is not available. Choose another.`);
      for (const [other, session] of this.sessions) if (other !== device) session.keepOnly(() => false);
      this.inputs.trim(Object.values(job.inputKeys));
      const run = new JobRun(job, this.sessionFor(device), control, (key) =>
        this.inputs.load(key, control.signal),
      );
      const report = await run.run();
      await this.sendLargeOutputs(report.outputs, control.signal);
      end = { kind: "outcome", outcome: { status: "done", report } };
    } catch (error) {
      end = describeEnd(explainDriverError(error, {}));
    }
    this.control = undefined;
    if (!control.signal.aborted) this.viewer.waitingSinceMs = undefined;
    if (job.prints) {
      flushCStreams();
      writeSync(1, END_OF_PRINTING);
    }
    this.send(end);
    this.warmWhenIdle(device, IDLE_MS);
  }

  /** Takes their bytes out, if they are too many to go with the outcome. */
  private async sendLargeOutputs(outputs: OutputData[], signal: AbortSignal): Promise<void> {
    if (outputs.reduce((sum, { bytes }) => sum + bytes.length, 0) <= MAX_MESSAGE_BYTES) return;
    for (const [index, output] of outputs.entries()) {
      for (const piece of piecesOf(output.bytes)) {
        signal.throwIfAborted();
        this.send({ kind: "output", index, ...piece });
        await new Promise(setImmediate);
      }
      output.bytes = new Uint8Array();
    }
  }

  private sessionFor(device: Device): DeviceSession {
    const session =
      this.sessions.get(device) ?? new DeviceSession(device, new BinaryStore(this.programDirectory));
    this.sessions.set(device, session);
    return session;
  }

  private get programDirectory(): string {
    return join(this.settings.cacheDirectory, "programs");
  }

  private warmWhenIdle(device: Device | undefined, afterMs: number): void {
    if (!this.settings.warm || device?.info.type !== "cpu") return;
    const warm = async (): Promise<void> => this.sessionFor(device).programs.warmCompiler();
    // Whatever stops the warming will stop a job too, and is reported then.
    this.idleTimer = setTimeout(() => warm().catch(() => {}), afterMs);
  }

  private statistics(): EngineStatistics {
    // The soak exposes `gc`, so that garbage is not read as growth.
    globalThis.gc?.({ type: "major", flavor: "last-resort" });
    return {
      pid: process.pid,
      objects: liveObjects,
      bufferBytes: [...this.sessions.values()].reduce((sum, { memory }) => sum + memory.heldBytes, 0),
      inputBytes: this.inputs.byteLength,
      residentBytes: process.memoryUsage.rss(),
    };
  }
}
