import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { GeneratedCode as Code, NodeLines } from "#shared/protocol/preview";
import { requestedDocument } from "../preview/driver";
import { useRun } from "../preview/state";
import { pathsAround } from "../state/node-paths";
import { nodePath, revealNode, useScope } from "../state/scope";
import { useSelection } from "../state/selection";
import CodeView from "./code-view";

const SETTLE_MS = 100;

/** Fetches the text after each result of a changed document: not for each frame of an animation. */
function useGeneratedCode(): Code | undefined {
  const [code, setCode] = useState<Code>();
  useEffect(() => {
    let fetchedFor: unknown;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const refresh = (): void => {
      timer = undefined;
      const document = requestedDocument();
      if (document !== fetchedFor) void window.quibble.generatedCode().then(setCode);
      fetchedFor = document;
    };
    refresh();
    const unsubscribe = useRun.subscribe(() => {
      timer ??= setTimeout(refresh, SETTLE_MS);
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, []);
  return code;
}

/** The innermost node on a line, as seen from the canvas being edited: a group stands for its contents. */
function nodeAt(lines: readonly NodeLines[], line: number): string | undefined {
  const [innermost] = lines
    .filter(({ first, last }) => first <= line && line <= last)
    .sort((a, b) => a.last - a.first - (b.last - b.first));
  const entered = pathsAround(useScope.getState().path.join("/"));
  return pathsAround(innermost?.node).find((path) => !entered.includes(path));
}

const LABELS = { scribble: "Scribble", opencl: "OpenCL C" };

export default function GeneratedCode({ language }: { language: keyof typeof LABELS }): ReactNode {
  const code = useGeneratedCode();
  const selected = useSelection((state) => state.ids);
  const lines = code?.[`${language}Lines`];
  const highlighted = useMemo(() => {
    const paths = new Set(selected.map(nodePath));
    return lines?.filter(({ node }) => pathsAround(node).some((path) => paths.has(path)));
  }, [lines, selected]);

  if (!code) return null;
  if (!code[language]) {
    return (
      <p className="panel-note">
        The graph's {LABELS[language]} appears here once it has something to run and no errors.
      </p>
    );
  }
  const onLine = (line: number): void => {
    const node = nodeAt(lines ?? [], line);
    if (node) revealNode(node);
  };
  return (
    <CodeView
      label={LABELS[language]}
      text={code[language]}
      highlighted={highlighted}
      // The library's definitions come first, and are of less interest than the graph's own lines.
      startLine={lines?.toSorted((a, b) => a.first - b.first)[0]?.first}
      subject={selected}
      onLine={onLine}
    />
  );
}
