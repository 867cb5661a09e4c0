import { SingleBar } from "cli-progress";

export interface Progress {
  /** From 0 to 1. */
  update(fraction: number): void;
  /** Takes the bar off the terminal while `print` writes there. */
  interrupt(print: () => void): void;
}

/** Quick runs show no bar. */
const DELAY_MS = 500;
const STEPS = 1000;

/** Shows a bar on standard error while `work` runs, if that is a terminal. */
export async function withProgress<Result>(work: (progress: Progress) => Promise<Result>): Promise<Result> {
  const bar = new SingleBar({
    format: "{bar} {percentage}%  {duration_formatted}",
    barCompleteChar: "█",
    barIncompleteChar: "░",
    clearOnComplete: true,
    gracefulExit: false,
    linewrap: true,
  });
  let step = 0;
  const timer = setTimeout(() => bar.start(STEPS, step), DELAY_MS);
  try {
    return await work({
      update: (fraction): void => {
        step = Math.floor(fraction * STEPS);
        if (bar.isActive) bar.update(step);
      },
      interrupt: (print): void => {
        if (bar.isActive) process.stderr.write("\r\x1b[K");
        print();
      },
    });
  } finally {
    clearTimeout(timer);
    bar.stop();
  }
}
