import type { ReactNode } from "react";
import { useTraits } from "../preview/traits";
import { useDevice, useDevices } from "../state/devices";
import { updateSettings, useSettings } from "../state/settings";
import { kindOf, shortName } from "./device-names";
import "./devices.css";

/** Those ticked for exports that are there now. With none, the device in use exports. */
export function exportDeviceIds(): string[] {
  const { exportDeviceIds: ticked = [] } = useSettings.getState();
  return (useDevices.getState().list?.devices ?? []).map(({ id }) => id).filter((id) => ticked.includes(id));
}

function noteFor(count: number, isAnimation: boolean, isSimulation: boolean): string {
  if (isSimulation) return "Feedback runs in order on one device. Any other stands by.";
  if (isAnimation)
    return count > 1 ? "Each frame goes to whichever is free." : "Tick several to share the frames.";
  return `${count > 1 ? "They share" : "Tick several to share"} a flame or a chaos game. Other pictures take one.`;
}

/** Rows of the export dialog's form, where there is more than one device. */
export function ExportDevices({ isAnimation }: { isAnimation: boolean }): ReactNode {
  const devices = useDevices(({ list }) => list?.devices) ?? [];
  const remembered = useSettings((state) => state.exportDeviceIds) ?? [];
  const inUse = useDevice();
  const { simulation } = useTraits();
  if (devices.length < 2 || !inUse) return null;

  const present = exportDeviceIds();
  const ticked = present.length > 0 ? present : [inUse.id];
  const toggle = (id: string): void => {
    // A server that is away keeps its ticks.
    const all = [...new Set([...remembered, ...ticked])];
    const changed = all.includes(id) ? all.filter((other) => other !== id) : [...all, id];
    // Just the device in use is no choice of its own, so exports go on following the picker.
    updateSettings({ exportDeviceIds: changed.length === 1 && changed[0] === inUse.id ? [] : changed });
  };
  return (
    <>
      <span className="export-devices-label">Devices</span>
      <fieldset className="export-devices" aria-label="Devices">
        {devices.map((device) => (
          <label key={device.id} className="checkbox">
            <input
              type="checkbox"
              checked={ticked.includes(device.id)}
              onChange={() => (ticked.length > 1 || ticked[0] !== device.id) && toggle(device.id)}
            />
            <span className="truncate">{shortName(device)}</span>
            <small className="muted">{kindOf(device)}</small>
          </label>
        ))}
      </fieldset>
      <p className="export-note">{noteFor(ticked.length, isAnimation, simulation)}</p>
    </>
  );
}
