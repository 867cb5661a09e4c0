import type { ExampleInfo } from "#shared/protocol/bridge";
import TOPICS from "../../assets/examples/topics.json";

export interface Topic {
  name: string;
  examples: ExampleInfo[];
}

/** The examples that have every word of the query in their topic, names or description, the simplest first. */
export function topicsOf(examples: readonly ExampleInfo[], query: string): Topic[] {
  const words = query.toLowerCase().split(/\s+/);
  return Object.entries(TOPICS)
    .map(([name, members]) => ({
      name,
      examples: members
        .flatMap((member) => examples.find((example) => example.name === member) ?? [])
        .filter((example) => {
          const text = `${name} ${example.name} ${example.title} ${example.description}`.toLowerCase();
          return words.every((word) => text.includes(word));
        }),
    }))
    .filter((topic) => topic.examples.length > 0);
}
