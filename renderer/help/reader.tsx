import { slug } from "github-slugger";
import { type ReactNode, type SyntheticEvent, useLayoutEffect, useRef } from "react";
import { Contents } from "./contents";
import { ANCHOR_PREFIX, Page } from "./page";
import { useHelp, type Visit } from "./state";

const HEADING_MARGIN = 12;

const blocksOf = (reader: HTMLElement): HTMLElement[] => [
  ...reader.querySelectorAll<HTMLElement>(".manual-page > *"),
];

function blocksAbove(reader: HTMLElement): number | undefined {
  const blocks = blocksOf(reader);
  const block = blocks.find(({ offsetTop, offsetHeight }) => offsetTop + offsetHeight > reader.scrollTop);
  if (!block) return undefined;
  return blocks.indexOf(block) + Math.max(0, (reader.scrollTop - block.offsetTop) / block.offsetHeight);
}

function topOf(reader: HTMLElement, { place, blocksAbove }: Visit): number {
  const block = blocksAbove === undefined ? undefined : blocksOf(reader)[Math.floor(blocksAbove)];
  if (block && blocksAbove) return block.offsetTop + (blocksAbove % 1) * block.offsetHeight;
  const heading = document.getElementById(ANCHOR_PREFIX + slug(place?.heading ?? ""));
  return heading && !block ? heading.offsetTop - HEADING_MARGIN : 0;
}

/** Shows a page where it was left, or else at the heading that was asked for. */
export function Reader({ page }: { page: string | undefined }): ReactNode {
  const visit = useHelp((state) => state.visit);
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const reader = element.current;
    if (!reader) return undefined;
    const arrival = { ...visit };
    const scroll = (): void => reader.scrollTo({ top: topOf(reader, arrival) });
    scroll();
    if (!document.activeElement?.matches(".manual-search input")) reader.focus({ preventScroll: true });
    // A picture takes its room only once it has been read.
    reader.addEventListener("load", scroll, true);
    return () => reader.removeEventListener("load", scroll, true);
  }, [visit]);
  const notePlace = ({ currentTarget }: SyntheticEvent<HTMLElement>): void => {
    visit.blocksAbove = blocksAbove(currentTarget);
  };
  return (
    <section
      ref={element}
      className="manual-reader"
      aria-label="Page"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: The arrow keys scroll it.
      tabIndex={0}
      // Home would otherwise fit the graph.
      onKeyDown={(event) => event.key === "Home" && event.stopPropagation()}
      onScroll={notePlace}
      // A scroll is reported only with the next frame, and a link may be followed before that.
      onClickCapture={notePlace}
    >
      {page ? <Page page={page} /> : <Contents />}
    </section>
  );
}
