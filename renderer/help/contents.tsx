import { type ReactNode, useMemo } from "react";
import { PAGES, PARTS, pageText } from "./pages";
import { PlaceLink } from "./place-link";
import { createSearch } from "./search";

export function Contents({ current }: { current?: string }): ReactNode {
  return (
    <nav className="manual-contents" aria-label="Contents">
      {PARTS.map((part) => (
        <section key={part.title}>
          <h3 className="eyebrow">{part.title}</h3>
          {part.pages.map(({ page, title }) => (
            <PlaceLink
              className="manual-entry"
              key={page}
              place={{ page }}
              aria-current={page === current && "page"}
            >
              {title}
            </PlaceLink>
          ))}
        </section>
      ))}
    </nav>
  );
}

let search: ReturnType<typeof createSearch> | undefined;

/** Every page is read at the first search. */
export function findInManual(query: string): ReturnType<NonNullable<typeof search>> {
  search ??= createSearch(PAGES.map((each) => ({ ...each, text: pageText(each.page) ?? "" })));
  return search(query);
}

export function Matches({ query }: { query: string }): ReactNode {
  const matches = useMemo(() => findInManual(query), [query]);
  if (matches.length === 0) return <p className="panel-note">The manual has nothing on “{query}”.</p>;
  return (
    <nav className="manual-matches" aria-label="Search results">
      {matches.map(({ page, title, heading, anchor, excerpt }) => (
        <PlaceLink className="manual-entry" key={`${page}#${anchor}`} place={{ page, heading: anchor }}>
          <b>{heading}</b> {title !== heading && <small>{title}</small>}
          <p className="muted">
            {excerpt.map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece))}
          </p>
        </PlaceLink>
      ))}
    </nav>
  );
}
