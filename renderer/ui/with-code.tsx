import type { ReactNode } from "react";

/** Text whose parts between backticks, such as commands to type, are set as code. */
export function WithCode({ text }: { text: string }): ReactNode {
  return text.split("`").map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part));
}
