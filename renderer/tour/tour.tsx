import { Popover } from "radix-ui";
import { type ReactNode, useMemo, useState } from "react";
import { runCommand } from "../commands/registry";
import { useLayout } from "../state/layout";
import { updateSettings } from "../state/settings";
import { Button } from "../ui/button";
import { Anatomy, type Part } from "./anatomy";
import "./tour.css";

interface Step {
  /** The `data-tour` of the part of the window that it points at. */
  target: string;
  side: "left" | "right" | "bottom";
  title: string;
  text: string;
  part?: Part;
}

const STEPS: readonly Step[] = [
  {
    target: "viewer",
    side: "left",
    title: "This picture is running live",
    text: "The graph on the canvas draws it. Drag any number there and the picture follows. You can always undo.",
  },
  {
    target: "palette",
    side: "right",
    title: "A verse is one small step",
    text: "Swirl, Noise and Mix are verses. Click an effect in the palette to put it on the picture, or drag a verse in and wire it up yourself.",
    part: "verse",
  },
  {
    target: "palette",
    side: "right",
    title: "A stanza wraps verses",
    text: "It repeats them or chooses among them. To wrap a verse, drop it inside a stanza such as Repeat.",
    part: "stanza",
  },
  {
    target: "palette",
    side: "right",
    title: "A poem runs for every pixel at once",
    text: "Everything in one poem becomes one program for your device. Its header shows how long it takes.",
    part: "poem",
  },
  {
    target: "gallery",
    side: "bottom",
    title: "Start from something you like",
    text: "Every example in the gallery is yours to take apart. Export saves the picture at any size.",
  },
];

function endTour(): void {
  useLayout.setState({ touring: false });
  updateSettings({ firstRun: false });
}

/** It leaves the window usable, so that each step can be tried as it is read. */
export function Tour(): ReactNode {
  const [index, setIndex] = useState(0);
  const { target, side, title, text, part } = STEPS[index] as Step;
  const isLast = index === STEPS.length - 1;
  const anchor = useMemo(() => {
    const element = (): Element => document.querySelector(`[data-tour=${target}]`) ?? document.body;
    return { current: { getBoundingClientRect: () => element().getBoundingClientRect() } };
  }, [target]);

  return (
    <Popover.Root open>
      <Popover.Anchor virtualRef={anchor} />
      <Popover.Portal>
        <Popover.Content
          className="floating tour"
          aria-label="Tour"
          side={side}
          sideOffset={6}
          collisionPadding={12}
          onEscapeKeyDown={() => document.activeElement?.closest(".tour") && endTour()}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            document.querySelector<HTMLElement>(".tour .primary")?.focus();
          }}
        >
          {part && <Anatomy part={part} />}
          <div aria-live="polite">
            <h2>{title}</h2>
            <p className="muted">{text}</p>
          </div>
          <div className="row">
            <span className="muted figures spacer">
              {index + 1} of {STEPS.length}
            </span>
            {isLast && (
              <Button
                variant="plain"
                onClick={() => {
                  endTour();
                  runCommand("help.tutorial");
                }}
              >
                Open the tutorial
              </Button>
            )}
            {!isLast && (
              <Button variant="plain" onClick={endTour}>
                Skip
              </Button>
            )}
            <Button variant="primary" onClick={isLast ? endTour : () => setIndex(index + 1)}>
              {isLast ? "Done" : "Next"}
            </Button>
          </div>
          <Popover.Arrow className="tour-arrow" width={14} height={7} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
