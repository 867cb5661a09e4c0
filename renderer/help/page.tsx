import { ArrowRight, Copy } from "lucide-react";
import { memo, type ReactNode, useRef } from "react";
import Markdown, { type Components } from "react-markdown";
import rehypeSlug from "rehype-slug";
import remarkGfm from "remark-gfm";
import { toast } from "sonner";
import { IconButton } from "../ui/button";
import { imageUrl, PAGES, pageText } from "./pages";
import { PlaceLink } from "./place-link";
import "./page.css";

/** Keeps the headings' ids apart from the window's own. */
export const ANCHOR_PREFIX = "manual-";

function CodeBlock({ children }: { children?: ReactNode }): ReactNode {
  const code = useRef<HTMLPreElement>(null);
  const copy = async (): Promise<void> => {
    await window.quibble.writeClipboard(code.current?.textContent ?? "");
    toast.success("Copied.");
  };
  return (
    <div className="manual-code">
      <pre ref={code}>{children}</pre>
      <IconButton small icon={Copy} label="Copy this code" onClick={copy} />
    </div>
  );
}

function componentsFor(page: string): Components {
  return {
    a: ({ href = "", children }) => {
      const [file, heading] = href.split("#");
      const place = { page: file || page, heading };
      if (pageText(place.page)) return <PlaceLink place={place}>{children}</PlaceLink>;
      // The app opens no other program, so an address is there to be read and copied.
      return href.startsWith("http") && children !== href ? (
        <>
          {children} ({href})
        </>
      ) : (
        children
      );
    },
    img: ({ src = "", alt }) => <img src={imageUrl(src)} alt={alt} draggable={false} />,
    pre: CodeBlock,
    table: ({ children }) => (
      <div className="manual-table">
        <table>{children}</table>
      </div>
    ),
  };
}

export const Page = memo(({ page }: { page: string }): ReactNode => {
  const next = PAGES[PAGES.findIndex((each) => each.page === page) + 1];
  return (
    <article className="manual-page selectable">
      <Markdown
        skipHtml
        remarkPlugins={[remarkGfm]}
        rehypePlugins={[[rehypeSlug, { prefix: ANCHOR_PREFIX }]]}
        components={componentsFor(page)}
      >
        {pageText(page)}
      </Markdown>
      {next && (
        <PlaceLink className="manual-next" place={{ page: next.page }}>
          Next: {next.title} <ArrowRight aria-hidden />
        </PlaceLink>
      )}
    </article>
  );
});
