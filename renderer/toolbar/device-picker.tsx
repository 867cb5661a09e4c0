import { ChevronDown, Plus, ServerOff, TriangleAlert } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { COMMANDS } from "#shared/protocol/commands";
import type { DeviceInfo } from "#shared/protocol/engine";
import { runCommand } from "../commands/registry";
import { iconOf, kindOf, shortName } from "../devices/device-names";
import { useServers } from "../devices/servers";
import { refreshDevices, useDevice, useDevices } from "../state/devices";
import { closeDialog, openDialog } from "../state/layout";
import { updateSettings } from "../state/settings";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { formatBytes } from "../ui/format";
import { Menu, MenuChoices } from "../ui/menu";
import { WithCode } from "../ui/with-code";

function describe(device: DeviceInfo): string {
  const { platform, computeUnits, globalMemoryBytes } = device;
  return `${kindOf(device)} · ${computeUnits} compute units · ${formatBytes(globalMemoryBytes)} · ${platform}`;
}

export function DevicePicker(): ReactNode {
  const list = useDevices((state) => state.list);
  const device = useDevice();
  const servers = useServers((state) => state.servers);
  if (list && !device) {
    return (
      <Button variant="danger" icon={TriangleAlert} onClick={() => openDialog({ kind: "driver" })}>
        No driver
      </Button>
    );
  }
  const name = device ? shortName(device) : "Looking…";
  const trigger = (
    <Button
      variant="plain"
      className="device-picker"
      icon={iconOf(device)}
      aria-label={`Device: ${name}`}
      disabled={!list}
    >
      <span className="truncate">{name}</span>
      <ChevronDown aria-hidden />
    </Button>
  );
  return (
    <Menu trigger={trigger} align="end">
      <MenuChoices
        value={device?.id}
        choices={
          list?.devices.map((each) => ({ value: each.id, label: shortName(each), detail: describe(each) })) ??
          []
        }
        onChange={(deviceId) => updateSettings({ deviceId })}
      />
      {list?.broken.map(({ driver, reason }) => (
        <DropdownMenu.Item key={driver} disabled className="menu-item">
          <TriangleAlert aria-hidden />
          <span>
            {driver}
            <small>{reason}</small>
          </span>
        </DropdownMenu.Item>
      ))}
      {servers
        .filter(({ status }) => status !== "connected")
        .map(({ address, status }) => (
          <DropdownMenu.Item key={address} className="menu-item" onSelect={() => runCommand("run.devices")}>
            <ServerOff aria-hidden />
            <span>
              {address}
              <small>{status === "failed" ? "Not connected" : "Connecting…"}</small>
            </span>
          </DropdownMenu.Item>
        ))}
      <DropdownMenu.Separator className="menu-separator" />
      <DropdownMenu.Item className="menu-item" onSelect={() => runCommand("run.devices")}>
        <span className="menu-tick" />
        {COMMANDS["run.devices"].label}
      </DropdownMenu.Item>
      <DropdownMenu.Item className="menu-item" onSelect={() => runCommand("run.devices")}>
        <span className="menu-tick">
          <Plus aria-hidden />
        </span>
        Add a server…
      </DropdownMenu.Item>
    </Menu>
  );
}

export function DriverDialog(): ReactNode {
  const list = useDevices((state) => state.list);
  return (
    <Dialog
      title="Getting an OpenCL driver"
      description="A driver lets a graphics card or processor run your graphs. Without one you can still edit, save and export code."
      onClose={closeDialog}
      footer={
        <Button variant="primary" disabled={!list} onClick={refreshDevices}>
          Look again
        </Button>
      }
    >
      <div className="driver-advice selectable" role="status">
        {list ? (
          <WithCode text={list.advice ?? `Found ${list.devices.map(shortName).join(", ")}.`} />
        ) : (
          "Looking for devices…"
        )}
        {list?.broken.map(({ driver, reason }) => `\n\n${driver}: ${reason}`)}
      </div>
    </Dialog>
  );
}
