import type { RenderRequest } from "#shared/protocol/bridge";
import { DevicePool } from "../host/devices/device-pool";
import { type Member, Team } from "../host/devices/team";
import { chooseDevice } from "../host/engine/devices";
import type { Editor } from "./editor";
import { engineOptions } from "./engine-process";

/**
 * The devices of an animation or a shared picture, until `signal` fires. Their processes are their own,
 * because a preview in between would drop the sums and the feedback state that they hold.
 */
export function exportTeam(
  editor: Editor,
  { deviceId, deviceIds = [], frames }: Omit<RenderRequest, "document">,
  signal: AbortSignal,
): Team | undefined {
  if (deviceIds.length === 0 && frames.first === frames.last) return undefined;
  const pool = new DevicePool(engineOptions(), editor.services.servers);
  signal.addEventListener("abort", () => pool.dispose());
  const members = editor.engine.listDevices().then((list): Member[] => {
    const chosen = list.devices.filter(({ id }) => deviceIds.includes(id));
    return (chosen.length > 0 ? chosen : [chooseDevice(list, deviceId)]).map((device) => pool.enlist(device));
  });
  return new Team([members], ({ message }) => editor.report(message));
}
