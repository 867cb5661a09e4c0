import { DiagnosticError } from "#shared/protocol/diagnostic-error";
import type { DeviceInfo } from "#shared/protocol/engine";
import type { ServerState } from "#shared/protocol/servers";
import type { Diagnostic } from "#shared/scribble/types";
import { type Member, Team } from "../host/devices/team";
import { chooseDevice, findDevice } from "../host/engine/devices";
import { WrongCall } from "./exit";
import type { RunOptions } from "./options";
import { printDiagnostics } from "./print";
import type { Session } from "./session";

type Wishes = Pick<RunOptions, "device" | "remote">;
type Warn = (warning: Diagnostic) => void;

export function serverWarning({ address, problem }: ServerState & { status: "failed" }): Diagnostic {
  return {
    severity: "warning",
    code: "server-failed",
    message: `The server ${address} was left out. ${problem}`,
  };
}

/** For the end of a run, which does not wait for them. */
export function unansweredServers({ engine }: Session): Diagnostic[] {
  return engine.servers.states
    .filter(({ status }) => status === "connecting")
    .map(({ address }) =>
      serverWarning({ address, status: "failed", problem: "It had not answered by the end of the run." }),
    );
}

/** A simulator would only hold the others up. */
function withoutSimulators(devices: DeviceInfo[]): DeviceInfo[] {
  const real = devices.filter(({ type }) => type !== "other");
  return real.length > 0 ? real : devices;
}

/** The devices that the options ask for, as they become known. Those of this computer never wait for a server. */
async function wantedDevices(
  { engine, devices }: Session,
  { device: texts = [], remote = [] }: Wishes,
  warn: Warn,
): Promise<Promise<DeviceInfo[]>[]> {
  const served = remote.map(async (address) => {
    const state = await engine.servers.settled(address);
    if (state?.status === "failed") warn(serverWarning(state));
    return state?.status === "connected" ? state.devices : [];
  });
  const orNone = async (arrival: Promise<DeviceInfo[]>): Promise<DeviceInfo[]> => {
    const found = await arrival;
    if (found.length > 0) return found;
    throw new DiagnosticError([
      { severity: "error", code: "no-server", message: "No server gave a device to run on." },
    ]);
  };
  if (texts.length === 0 && remote.length > 0) return served.map(orNone);

  const local = await devices;
  // A name may hold commas of its own.
  const wishes = (texts.length > 0 ? texts : [""]).flatMap((text) =>
    findDevice(local.devices, text) ? text : text.split(","),
  );
  if (wishes.some((wish) => wish.trim().toLowerCase() === "all")) {
    if (remote.length === 0) chooseDevice(local);
    return [Promise.resolve(withoutSimulators(local.devices)), ...served.map(orNone)];
  }
  const isLocal = wishes.every((wish) => findDevice(local.devices, wish));
  const list = isLocal ? local : await Promise.all(served).then(() => engine.listDevices());
  const chosen = wishes.map((wish) => chooseDevice(list, wish));
  // A server that no wish picks from gives all of its devices.
  const rest = served.map(async (arrival) => {
    const found = await arrival;
    return found.some(({ id }) => chosen.some((device) => device.id === id)) ? [] : found;
  });
  return [Promise.resolve([...new Map(chosen.map((device) => [device.id, device])).values()]), ...rest];
}

export async function gatherTeam(session: Session, wishes: Wishes, warn: Warn): Promise<Team> {
  const { engine } = session;
  let isFirst = true;
  // The process that listed this computer's devices is already running.
  const enlist = (device: DeviceInfo): Member => {
    const member = isFirst ? { device, engine } : engine.enlist(device);
    isFirst = false;
    return member;
  };
  const arrivals = await wantedDevices(session, wishes, warn);
  return new Team(
    arrivals.map(async (arrival) => (await arrival).map(enlist)),
    warn,
  );
}

/** For a scribble: the device that `--device` names, else the first of the first server, else the default. */
export async function chooseOneDevice(
  session: Session,
  { device = [], remote }: Wishes,
): Promise<DeviceInfo> {
  const arrivals = await wantedDevices(session, { device, remote }, (warning) => printDiagnostics([warning]));
  const team = new Team(
    arrivals.map(async (arrival) =>
      (await arrival).map((each) => ({ device: each, engine: session.engine })),
    ),
  );
  const leader = await team.leader(session.signal);
  if (device.length > 0 && ((await arrivals[0])?.length ?? 0) > 1)
    throw new WrongCall("A scribble runs on one device.", "Name just one with --device.");
  return leader.device;
}
