import { ChevronDown, Cpu, Gpu, TriangleAlert } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactNode } from "react";
import { COMMANDS } from "#shared/protocol/commands";
import type { DeviceInfo } from "#shared/protocol/engine";
import { runCommand } from "../commands/registry";
import { refreshDevices, useDevice, useDevices } from "../state/devices";
import { closeDialog, openDialog } from "../state/layout";
import { updateSettings } from "../state/settings";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { formatBytes } from "../ui/format";
import { Menu, MenuChoices } from "../ui/menu";
import { WithCode } from "../ui/with-code";

/** Drivers pad names with trademarks and their own prefixes, which leave no room for the model. */
export function shortName({ name }: DeviceInfo): string {
  return name.replace(/^(pthread|cpu)-[^-]+(-avx\w+)?-|\((R|TM)\)/g, "").trim() || name;
}

function describe({ type, platform, computeUnits, globalMemoryBytes }: DeviceInfo): string {
  const kind = type === "cpu" || type === "gpu" ? type.toUpperCase() : "Device";
  return `${kind} · ${computeUnits} compute units · ${formatBytes(globalMemoryBytes)} · ${platform}`;
}

export function DevicePicker(): ReactNode {
  const list = useDevices((state) => state.list);
  const device = useDevice();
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
      icon={device?.type === "gpu" ? Gpu : Cpu}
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
      <DropdownMenu.Separator className="menu-separator" />
      <DropdownMenu.Item className="menu-item" onSelect={() => runCommand("run.devices")}>
        <span className="menu-tick" />
        {COMMANDS["run.devices"].label}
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
