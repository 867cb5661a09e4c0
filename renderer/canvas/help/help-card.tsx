import { Tooltip } from "radix-ui";
import { type ReactNode, useEffect } from "react";
import { create } from "zustand";
import { useScope } from "../../state/scope";
import "./help.css";

interface Shown {
  anchor: DOMRect;
  side: Tooltip.TooltipContentProps["side"];
  content: ReactNode;
}

const HOVER_DELAY_MS = 550;
const useHelp = create<{ shown?: Shown }>(() => ({}));
let timer: number | undefined;

function hideHelp(): void {
  clearTimeout(timer);
  if (useHelp.getState().shown) useHelp.setState({ shown: undefined });
}

function showHelp(element: Element, side: Shown["side"], content: () => ReactNode): void {
  hideHelp();
  timer = window.setTimeout(() => {
    if (!element.isConnected) return;
    useHelp.setState({ shown: { anchor: element.getBoundingClientRect(), side, content: content() } });
  }, HOVER_DELAY_MS);
}

type HelpHandlers = Pick<
  React.DOMAttributes<Element>,
  "onPointerEnter" | "onPointerLeave" | "onFocus" | "onBlur"
>;

/** Gives an element help on hover and on keyboard focus. One card serves them all, so this costs nothing until used. */
export function helpOn(side: Shown["side"], content: () => ReactNode): HelpHandlers {
  return {
    onPointerEnter: ({ currentTarget, buttons }) => buttons === 0 && showHelp(currentTarget, side, content),
    onPointerLeave: hideHelp,
    onFocus: ({ currentTarget, target }) =>
      target === currentTarget && target.matches(":focus-visible") && showHelp(currentTarget, side, content),
    onBlur: hideHelp,
  };
}

export function HelpCard(): ReactNode {
  const shown = useHelp((state) => state.shown);
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["pointerdown", "wheel", "keydown"]) {
      window.addEventListener(type, hideHelp, { capture: true, passive: true, signal: listening.signal });
    }
    // An element that a menu command removes sends no event of its own.
    const stop = useScope.subscribe(hideHelp);
    return () => {
      listening.abort();
      stop();
    };
  }, []);
  if (!shown) return null;
  const { left, top, width, height } = shown.anchor;
  return (
    <Tooltip.Root open disableHoverableContent>
      <Tooltip.Trigger asChild>
        <span className="help-anchor" style={{ left, top, width, height }} />
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content
          className="tooltip help-card"
          side={shown.side}
          align="start"
          sideOffset={10}
          collisionPadding={8}
        >
          {shown.content}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
