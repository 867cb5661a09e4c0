import { statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { withTunings } from "#shared/profiling/tuning";
import type { DeviceInfo, DeviceList, Job, Tuning } from "#shared/protocol/engine";
import { hashOf } from "../documents/hash";
import { StateFile } from "../documents/state-file";

const size = z.int().min(1).max(4096);
const fileSchema = z.record(z.string(), z.object({ lanes: size, local: z.array(size).min(1).max(2) }));

/** Every edit of a tuned poem leaves an entry behind, so the oldest go. */
const MAX_ENTRIES = 500;

const keyOf = ({ id, driverVersion }: DeviceInfo, source: string): string =>
  hashOf(`${id}\n${driverVersion}\n${source}`);

/** What Tune has found, by device and program. Windows and the command line share the file. */
export class TuningStore {
  private readonly path: string;
  private last?: { stamp: string; file: StateFile<Record<string, Tuning>> };

  constructor(cacheDirectory: string) {
    this.path = join(cacheDirectory, "tunings.json");
  }

  /** For those of the programs that have one, by name. */
  find(device: DeviceInfo, programs: Job["plan"]["programs"]): Map<string, Tuning> {
    const { value } = this.file();
    return new Map(
      Object.entries(value ? programs : {}).flatMap(([name, { source }]) => {
        const tuning = value?.[keyOf(device, source)];
        return tuning ? [[name, tuning]] : [];
      }),
    );
  }

  /** Without a tuning, the program goes back to the plan's own sizes. */
  keep(device: DeviceInfo, source: string, tuning: Tuning | undefined): Promise<void> {
    const file = this.file();
    const key = keyOf(device, source);
    const entries = Object.entries(file.value ?? {}).filter(([other]) => other !== key);
    if (tuning) entries.push([key, tuning]);
    return file.set(entries.length > 0 ? Object.fromEntries(entries.slice(-MAX_ENTRIES)) : undefined);
  }

  private file(): StateFile<Record<string, Tuning>> {
    let stamp = "";
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false });
      stamp = `${stats?.ino} ${stats?.mtimeMs}`;
    } catch {
      // A cache folder that cannot be read holds no tunings, and must not stop a run.
    }
    if (this.last?.stamp !== stamp) this.last = { stamp, file: new StateFile(this.path, fileSchema) };
    return this.last.file;
  }
}

/** The job as it should run on its device, and the tunings that changed it. */
export function tuneJob(
  job: Job,
  { devices }: DeviceList,
  store: TuningStore,
): { job: Job; tunings: ReadonlyMap<string, Tuning> } {
  const device = devices.find(({ id }) => id === job.deviceId);
  const tunings = device && !job.untuned ? store.find(device, job.plan.programs) : new Map();
  return { job: tunings.size > 0 ? { ...job, plan: withTunings(job.plan, tunings) } : job, tunings };
}
