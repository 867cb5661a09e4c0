import { evaluate, type Parameters } from "#shared/plan/expression";
import type { Launch, PlanProgram, RunPlan } from "#shared/plan/types";
import { JobFailure } from "../failure";
import { BuildError, type Program } from "../programs/program";
import type { ProgramText } from "../programs/program-cache";
import type { DeviceSession } from "./device-session";
import { explainDriverError } from "./driver-errors";
import type { JobControl } from "./job-control";
import type { Timeline } from "./job-log";
import { fold } from "./task-shape";

/** Finds or builds the programs of one job's plan. */
export class JobPrograms {
  buildCount = 0;
  private readonly texts = new Map<string, ProgramText>();

  constructor(
    private readonly plan: RunPlan,
    private readonly parameters: Parameters,
    private readonly session: DeviceSession,
    private readonly control: JobControl,
    private readonly timeline: Timeline,
  ) {}

  get usedCount(): number {
    return this.texts.size;
  }

  /** Identifies its source and flags, and the defines too unless the run has yet to decide them. */
  key(name: string, undecided: ReadonlySet<string>): string {
    return this.text(name, this.isDecided(name, undecided)).key;
  }

  /** Builds before anything runs, so that an error costs no work. */
  async buildAhead(launches: readonly Launch[], undecided: ReadonlySet<string>): Promise<void> {
    const ready = launches.filter(({ program }) => this.isDecided(program, undecided));
    for (const [index, launch] of ready.entries()) {
      if (!this.find(launch)) await this.build(launch, index / ready.length);
    }
  }

  find({ program }: Launch): Program | undefined {
    const entry = this.session.programs.inMemory(this.text(program, true));
    if (entry instanceof BuildError) throw new JobFailure({ kind: "build", program, log: entry.message });
    return entry;
  }

  async build(launch: Launch, fraction: number): Promise<Program> {
    const { program, node, kernel } = launch;
    await this.session.queue.drain();
    this.control.signal.throwIfAborted();
    this.control.announce({ phase: "building", fraction, node, kernel, program, alone: true });
    const start = performance.now();
    try {
      if (await this.session.programs.obtain(this.text(program, true))) this.buildCount++;
    } catch (error) {
      throw explainDriverError(error, launch);
    }
    this.timeline.recorder("build", program, node)(start, performance.now());
    this.control.signal.throwIfAborted();
    return this.find(launch) as Program;
  }

  private definition(name: string): PlanProgram {
    const program = this.plan.programs[name];
    if (!program) throw new Error(`The plan has no program "${name}".`);
    return program;
  }

  private isDecided(name: string, undecided: ReadonlySet<string>): boolean {
    const defines = Object.values(this.definition(name).defines);
    return defines.every((define) => typeof fold(define, this.parameters, undecided) === "number");
  }

  private text(name: string, withDefines: boolean): ProgramText {
    const { source, defines, flags } = this.definition(name);
    const macros = Object.entries(withDefines ? defines : {});
    const words = macros.map(([macro, value]) => `-D ${macro}=${evaluate(value, this.parameters)}`);
    const options = [...words, ...flags].join(" ");
    const id = `${name}\n${options}`;
    return this.texts.getOrInsertComputed(id, () => this.session.programs.text(source, options));
  }
}
