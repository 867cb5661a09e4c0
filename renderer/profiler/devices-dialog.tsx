import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { DeviceRun, Difference, SmallPicture } from "#shared/protocol/analysis";
import type { DeviceInfo } from "#shared/protocol/engine";
import { iconOf, shortName } from "../devices/device-names";
import { ServerList } from "../devices/server-list";
import { useDevice, useDevices } from "../state/devices";
import { closeDialog } from "../state/layout";
import { describeNode } from "../state/scope";
import { updateSettings } from "../state/settings";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { formatBytes } from "../ui/format";
import { PixelCanvas } from "../ui/pixel-canvas";
import { analyse, useAnalyses } from "./analyses";
import { formatTime, Working } from "./parts";
import "./devices.css";

function describeDifference(
  { pixelCount, largestStep, largestValueError }: Difference,
  first: string,
): string {
  const sentences = [
    pixelCount > 0 &&
      `${pixelCount.toLocaleString("en")} ${pixelCount > 1 ? "pixels differ" : "pixel differs"} from ${first}, by up to ${largestStep} of 255${largestStep > 1 ? "" : ", which no one can see"}.`,
    largestValueError > 0 &&
      `Its numbers differ by up to ${Number((100 * largestValueError).toPrecision(2))}%.`,
  ].filter(Boolean);
  return sentences.join(" ") || `Exactly the same result as ${first}.`;
}

function Thumbnail({ picture, caption }: { picture: SmallPicture | undefined; caption: string }): ReactNode {
  if (!picture) return null;
  return (
    <figure>
      <PixelCanvas
        className="checkerboard"
        role="img"
        aria-label={caption}
        pixels={picture.bytes}
        width={picture.width}
        height={picture.height}
      />
      <figcaption className="muted">{caption}</figcaption>
    </figure>
  );
}

function Comparison({ run, runs }: { run: DeviceRun; runs: readonly DeviceRun[] }): ReactNode {
  const { totalMs, failure, poems = [], picture, difference } = run;
  if (totalMs === undefined) return <p className="analysis-failure">{failure}</p>;
  const finished = runs.filter((each) => each.totalMs !== undefined);
  const ratio = totalMs / Math.min(...finished.map((each) => each.totalMs as number));
  const times = Number(ratio.toPrecision(2)).toLocaleString("en");
  const rank =
    ratio === 1 ? "the quickest" : ratio < 1.1 ? "about as quick" : `${times}× as long as the quickest`;
  return (
    <div className="device-run">
      <div>
        <p className="poem-time figures">
          <strong>{formatTime(totalMs)}</strong>
          <span className="muted">{finished.length > 1 ? rank : "for one frame"}</span>
        </p>
        {poems.length > 1 && (
          <p className="muted figures">
            {poems.map(({ node, ms }) => `${describeNode(node)} ${formatTime(ms)}`).join(" · ")}
          </p>
        )}
        {difference && <p>{describeDifference(difference, shortName((finished[0] as DeviceRun).device))}</p>}
      </div>
      <Thumbnail picture={difference?.map} caption="Where it differs" />
      <Thumbnail picture={picture} caption="Its picture" />
    </div>
  );
}

function Limits({ device }: { device: DeviceInfo }): ReactNode {
  const facts = {
    "Made by": device.vendor,
    Driver: `${device.platform} ${device.driverVersion}`,
    Version: device.version,
    "Compute units": device.computeUnits,
    "Largest work group": device.maxWorkGroupSize,
    Memory: formatBytes(device.globalMemoryBytes),
    "Largest buffer": formatBytes(device.maxBufferBytes),
    "Local memory": formatBytes(device.localMemoryBytes),
    "Constant memory": formatBytes(device.constantMemoryBytes),
    Extensions: device.target.extensions.join(", ") || "none",
  };
  return (
    <details>
      <summary className="muted">Limits and extensions</summary>
      <dl className="facts selectable">
        {Object.entries(facts).map(([name, value]) => [
          <dt key={name} className="muted">
            {name}
          </dt>,
          <dd key={`${name} value`}>{value}</dd>,
        ])}
      </dl>
    </details>
  );
}

export function DevicesDialog(): ReactNode {
  const list = useDevices((state) => state.list);
  const inUse = useDevice();
  const comparison = useAnalyses((state) => state.compare);
  const runs = (comparison?.stale ? undefined : comparison?.result?.runs) ?? [];
  return (
    <Dialog
      title="Devices"
      description="What can run your graphs. Compare runs this graph on each, at the viewer's size."
      className="devices-dialog"
      onClose={closeDialog}
      footer={
        <>
          <Working kind="compare" />
          {!comparison?.progress && (
            <Button variant="primary" disabled={!inUse} onClick={() => analyse("compare")}>
              Compare devices
            </Button>
          )}
        </>
      }
    >
      {list?.devices.map((device) => {
        const Icon = iconOf(device);
        const run = runs.find((each) => each.device.id === device.id);
        return (
          <section key={device.id} className="device" aria-label={`${device.index}: ${shortName(device)}`}>
            <div className="row">
              <Icon aria-hidden />
              <h3 className="truncate">{shortName(device)}</h3>
              <span className="muted truncate">{device.platform}</span>
              <span className="spacer" />
              {device === inUse ? (
                <span className="device-in-use">In use</span>
              ) : (
                <Button small onClick={() => updateSettings({ deviceId: device.id })}>
                  Use this
                </Button>
              )}
            </div>
            {run && <Comparison run={run} runs={runs} />}
            <Limits device={device} />
          </section>
        );
      })}
      {list?.broken.map(({ driver, reason }) => (
        <section key={driver} className="device broken" aria-label={driver}>
          <div className="row">
            <TriangleAlert aria-hidden />
            <h3 className="truncate">{driver}</h3>
            <span className="spacer" />
            Broken
          </div>
          <p className="selectable">{reason}</p>
        </section>
      ))}
      {list?.devices.length === 0 && <p className="muted">No device was found.</p>}
      <ServerList />
    </Dialog>
  );
}
