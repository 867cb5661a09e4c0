import Fuse from "fuse.js";
import type { Library, NodeDefinition } from "#shared/library/types";

export interface Category {
  name: string;
  definitions: NodeDefinition[];
}

/** What a newcomer needs first comes first. Other categories follow by name. */
const LEADING = [
  /in and out/i,
  /pattern/i,
  /shape/i,
  /colou?r/i,
  /adjust/i,
  /distort/i,
  /filter|neighbour/i,
  /math/i,
  /loop/i,
  /flame|chaos|3d/i,
  /list|total/i,
];

function categoryRank(name: string): number {
  const index = LEADING.findIndex((pattern) => pattern.test(name));
  return index < 0 ? LEADING.length : index;
}

/** The nodes that a user may add, by category. */
export function categoriesOf(library: Library): Category[] {
  const offered = [...library.definitions.values()].filter(({ category }) => category !== undefined);
  return [...new Set(offered.map(({ category }) => category as string))]
    .sort((a, b) => categoryRank(a) - categoryRank(b) || a.localeCompare(b))
    .map((name) => ({
      name,
      definitions: offered
        .filter(({ category }) => category === name)
        .sort((a, b) => a.label.localeCompare(b.label)),
    }));
}

const FILLER = new Set("a an the it to of make my me some".split(" "));

function plain(text: string): string {
  return text.trim().toLowerCase().replaceAll("colour", "color").replaceAll("grey", "gray");
}

/** How well a query names a node outright, from 0 (it does not) up. */
function namingScore({ label, search }: NodeDefinition, query: string): number {
  const name = plain(label);
  if (name === query) return 8;
  if (name.startsWith(query)) return 6;
  if (search.some((word) => plain(word) === query)) return 4;
  return name.includes(` ${query}`) ? 3 : 0;
}

/** Finds nodes by name, synonym, category or help, forgiving typing slips. The best comes first. */
export function createSearch(definitions: readonly NodeDefinition[]): (query: string) => NodeDefinition[] {
  const names = new Fuse(
    definitions.map(({ label, search }) => ({ label: plain(label), search: search.map(plain) })),
    {
      keys: [{ name: "label", weight: 2 }, "search"],
      threshold: 0.26,
      ignoreLocation: true,
      includeScore: true,
    },
  );
  const prose = definitions.map(({ category, help }) => ` ${plain(`${category} ${help}`)}`);
  return (typed) => {
    const query = plain(typed);
    const scores = definitions.map((definition) => namingScore(definition, query));
    const add = (index: number, score: number): void => {
      scores[index] = (scores[index] ?? 0) + score;
    };
    for (const word of query.split(/\s+/).filter((part) => !FILLER.has(part) || part === query)) {
      // A near miss counts only for a word that no node has as it was typed.
      const matches = names.search(word);
      const literal = matches.filter(({ item }) =>
        [item.label, ...item.search].some((text) => text.includes(word)),
      );
      for (const { refIndex, score = 0 } of literal.length > 0 ? literal : matches) add(refIndex, 2 - score);
      if (word.length < 3) continue;
      for (const [index, text] of prose.entries()) if (text.includes(` ${word}`)) add(index, 0.5);
    }
    return definitions
      .map((definition, index) => ({ definition, score: scores[index] ?? 0 }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ definition }) => definition);
  };
}
