import { create } from "zustand";
import type { DeviceInfo, DeviceList } from "#shared/protocol/engine";
import { useSettings } from "./settings";

/** `list` is absent while the drivers are being asked. */
export const useDevices = create<{ list?: DeviceList }>(() => ({}));

export async function refreshDevices(): Promise<void> {
  useDevices.setState({ list: undefined });
  useDevices.setState({ list: await window.quibble.listDevices() });
}

/** The device in use: the chosen one if it is still there, else the first. */
export function useDevice(): DeviceInfo | undefined {
  const chosen = useSettings((state) => state.deviceId);
  return useDevices(({ list }) => list?.devices.find(({ id }) => id === chosen) ?? list?.devices[0]);
}

/** For requests. It is absent when the default device is meant. */
export function chosenDeviceId(): string | undefined {
  const chosen = useSettings.getState().deviceId;
  const isGone = useDevices.getState().list?.devices.every(({ id }) => id !== chosen);
  return isGone ? undefined : chosen;
}
