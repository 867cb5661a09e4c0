import { type ReactNode, useEffect, useState } from "react";
import { type Mark, recentMarks, secondsLeft } from "./pace";

function roughly(seconds: number): string {
  if (seconds >= 5400) return `${Math.round(seconds / 3600)} h`;
  return seconds >= 55 ? `${Math.round(seconds / 60)} min` : `${Math.ceil(seconds / 5) * 5} s`;
}

/** How far an export is. The clock starts with its first progress, so choosing the file and building do not count. */
export function TimeLeft({ fraction }: { fraction: number }): ReactNode {
  const [marks, setMarks] = useState<Mark[]>([]);
  useEffect(() => {
    if (fraction > 0) setMarks((before) => recentMarks(before, { ms: performance.now(), fraction }));
  }, [fraction]);
  const seconds = secondsLeft(marks);
  return (
    <span className="export-percent muted figures">
      {Math.floor(fraction * 100)}%{seconds !== undefined && `, ${roughly(seconds)} left`}
    </span>
  );
}
