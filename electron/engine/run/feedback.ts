import type { Job } from "#shared/protocol/engine";
import type { Site } from "../failure";
import type { Slot } from "./buffer-table";
import type { DeviceMemory, Storage } from "./device-memory";

type Moment = NonNullable<Job["state"]>;

interface State extends Moment {
  byteLength: number;
  /** What this frame starts from, however often it is run. */
  current: Storage;
  next: Storage;
  hasNext: boolean;
}

/** The state behind `Recall` and `Remember` steps, by the name of the recalled buffer. */
export class Feedback {
  private readonly states = new Map<string, State>();

  constructor(private readonly memory: DeviceMemory) {}

  recall(name: string, target: Slot, initial: Slot, moment: Moment, site: Site): void {
    const { byteLength } = target;
    let state = this.states.get(name);
    if (state?.epoch !== moment.epoch || state.byteLength !== byteLength) {
      this.remove(name);
      const current = this.memory.allocate(byteLength, undefined, site);
      state = { ...moment, byteLength, current, next: current, hasNext: false };
      this.states.set(name, state);
      this.memory.copy(initial.storage, current, Math.min(byteLength, initial.byteLength));
    } else if (state.frame !== moment.frame && state.hasNext) {
      [state.current, state.next] = [state.next, state.current];
      state.hasNext = false;
    }
    state.frame = moment.frame;
    this.memory.copy(state.current, target.storage, byteLength);
  }

  remember(name: string, next: Slot, site: Site): void {
    const state = this.states.get(name);
    if (!state) throw new Error(`The plan remembers "${name}" without recalling it.`);
    if (state.next === state.current) state.next = this.memory.allocate(state.byteLength, undefined, site);
    this.memory.copy(next.storage, state.next, Math.min(state.byteLength, next.byteLength));
    state.hasNext = true;
  }

  keepOnly(isUsed: (name: string) => boolean): void {
    for (const name of this.states.keys()) if (!isUsed(name)) this.remove(name);
  }

  private remove(name: string): void {
    const state = this.states.get(name);
    if (state) for (const storage of new Set([state.current, state.next])) this.memory.discard(storage);
    this.states.delete(name);
  }
}
