import { Popover } from "radix-ui";
import { type ReactNode, useEffect } from "react";
import type { NodeFigures } from "#shared/profiling/history";
import { bytesOf, perSecond, whatLimits } from "#shared/profiling/limits";
import { sum } from "#shared/profiling/statistics";
import type { PoemProfile } from "#shared/protocol/preview";
import { useDevice } from "../state/devices";
import { describeNode } from "../state/scope";
import { Button } from "../ui/button";
import { formatBytes, formatCount } from "../ui/format";
import { explainCost, forgetTuning, measure, poemInQuestion, tune } from "./actions";
import { analyse, useAnalyses } from "./analyses";
import { useFigures } from "./figures";
import { formatPercent, formatRate, formatSpread, formatTime, Sparkline, Working } from "./parts";

/** In bytes a second. It is measured the first time that something shows it. */
function useBandwidth(): number | undefined {
  const analysis = useAnalyses((state) => state.bandwidth);
  const isStale = analysis?.stale;
  useEffect(() => {
    const known = useAnalyses.getState().bandwidth;
    if (!known || known.failure || isStale) void analyse("bandwidth");
  }, [isStale]);
  return isStale ? undefined : analysis?.result?.bytesPerSecond;
}

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="muted">{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function Details({ figures }: { figures: NodeFigures }): ReactNode {
  const { node, kernels, ms, samples } = figures;
  const device = useDevice();
  const bandwidth = useBandwidth();
  const hasFailed = useAnalyses((state) => state.bandwidth?.failure !== undefined);
  const main = kernels.toSorted((a, b) => b.ms - a.ms)[0] as PoemProfile;
  const speed = perSecond(bytesOf(figures), ms);
  const buildMs = sum([...new Map(kernels.map((kernel) => [kernel.programKey, kernel.buildMs])).values()]);
  const close = (label: string, action: () => unknown): ReactNode => (
    <Popover.Close asChild>
      <Button small onClick={action}>
        {label}
      </Button>
    </Popover.Close>
  );
  return (
    <>
      <h3 className="truncate">{describeNode(node)}</h3>
      <div className="poem-time figures">
        <strong>{formatTime(ms)}</strong>
        <span className="muted">
          {samples.length > 2 && `${formatSpread(figures)}, `}
          {samples.length > 1 ? `median of ${samples.length} runs` : "one run"}
        </span>
        <Sparkline samples={samples} />
      </div>
      <p className="poem-limit" data-testid="limit">
        {bandwidth && device
          ? whatLimits(figures, device, bandwidth).sentence
          : hasFailed
            ? "The device's memory speed could not be measured."
            : "Measuring the device's memory speed…"}
      </p>
      <dl className="facts figures">
        <Fact name="Share">{formatPercent(figures.share)} of the frame</Fact>
        <Fact name="Items">
          {formatCount(figures.itemCount)}, at {formatRate(figures)} a second
        </Fact>
        <Fact name="Data moved">
          about {formatBytes(bytesOf(figures))}, at {formatBytes(speed)}/s
        </Fact>
        <Fact name="Memory speed">
          {bandwidth
            ? `${formatPercent(speed / bandwidth)} of this device's ${formatBytes(bandwidth)}/s`
            : "…"}
        </Fact>
        <Fact name="Work group">
          {main.local.join(" × ")}
          {main.tuning && `, ${main.tuning.lanes} lanes (tuned)`}
        </Fact>
        <Fact name="Own memory">
          {formatBytes(main.privateMemoryBytes)} private, {formatBytes(main.localMemoryBytes)} local
        </Fact>
        <Fact name="Build">
          {formatTime(buildMs)}
          {kernels.length > 1 && `, for ${kernels.length} kernels`}
        </Fact>
      </dl>
      <div className="row">
        {close("Explain cost", () => explainCost(poemInQuestion(node)))}
        {main.tuning
          ? close("Undo tuning", () => forgetTuning(main.node))
          : close("Tune", () => tune(poemInQuestion(node)))}
        <Button small onClick={measure}>
          Time again
        </Button>
      </div>
      <Working kind="measure" />
    </>
  );
}

interface PoemCardProps {
  path: string;
  anchor: HTMLElement;
  onClose(): void;
}

/** All that is known of a poem's or a group's time, beside the element that asked for it. */
export function PoemCard({ path, anchor, onClose }: PoemCardProps): ReactNode {
  const figures = useFigures((state) => state.byNode.get(path));
  if (!figures) return null;
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor virtualRef={{ current: anchor }} />
      <Popover.Portal>
        <Popover.Content
          className="floating poem-card"
          aria-label={`Profile of ${describeNode(path)}`}
          data-own-keys
          sideOffset={6}
          collisionPadding={8}
          onEscapeKeyDown={() => anchor.focus()}
          onInteractOutside={(event) => anchor.contains(event.target as Node) && event.preventDefault()}
          // React passes a portal's events up to the node, which would take them as gestures.
          onPointerDown={(event) => event.stopPropagation()}
          onDoubleClick={(event) => event.stopPropagation()}
          onKeyDown={(event) => event.stopPropagation()}
        >
          <Details figures={figures} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
