import MiniSearch from "minisearch";
import { type Section, sectionsOf } from "./outline";

export interface Entry extends Section {
  page: string;
  title: string;
}

export interface Match extends Entry {
  /** The text around the first word that was found. Its odd pieces are such words. */
  excerpt: string[];
}

const MATCH_COUNT = 30;
const EXCERPT_LENGTH = 150;
const LEAD_LENGTH = 40;

/** People ask questions, and these would have to be found too. */
const IDLE_WORDS = new Set("a an the i my it is are do does can how to what where of in".split(" "));

function excerptOf(text: string, terms: string[]): string[] {
  const words = new RegExp(`\\b(${terms.map((term) => term.replace(/\W/g, ".")).join("|")})\\b`, "i");
  const start = text.lastIndexOf(" ", text.search(words) - LEAD_LENGTH) + 1;
  const end = text.indexOf(" ", start + EXCERPT_LENGTH);
  return `${start > 0 ? "…" : ""}${end < 0 ? text.slice(start) : `${text.slice(start, end)}…`}`.split(words);
}

export function createSearch(
  pages: { page: string; title: string; text: string }[],
): (query: string) => Match[] {
  const entries = pages.flatMap(({ page, title, text }) =>
    sectionsOf(text).map((section): Entry => ({ ...section, page, title })),
  );
  const index = new MiniSearch<Entry & { id: number }>({
    fields: ["heading", "title", "text"],
    processTerm: (term) => (IDLE_WORDS.has(term.toLowerCase()) ? null : term.toLowerCase()),
    searchOptions: {
      prefix: true,
      fuzzy: (term) => term.length > 4 && 1,
      combineWith: "AND",
      boost: { heading: 4, title: 2 },
    },
  });
  index.addAll(entries.map((entry, id) => ({ ...entry, id })));
  return (query) =>
    index
      .search(query)
      .slice(0, MATCH_COUNT)
      .map(({ id, terms }) => {
        const entry = entries[id] as Entry;
        return { ...entry, excerpt: excerptOf(entry.text, terms) };
      });
}
