import type { DeviceInfo } from "./engine";

/** A `pocld` on another machine, as the user sees it. */
export type ServerState = { address: string } & (
  | { status: "connecting" }
  | { status: "connected"; devices: DeviceInfo[] }
  /** `problem` is for users, with commands between backticks. */
  | { status: "failed"; problem: string }
);

/** The `platform` of every device on a server. */
export const REMOTE_PLATFORM = "PoCL-Remote";

const DEFAULT_PORT = 10998;
/** `pocld` also takes the two ports after its own. */
const MAX_PORT = 65533;

export const ADDRESS_FORM = "a host name or an IPv4 address, and a port, such as studio:10998";

/** As `host:port`, or nothing if it is no address. PoCL would read a `/`, a `#` or more colons as its own syntax. */
export function parseServerAddress(text: string): string | undefined {
  const [, host, port = DEFAULT_PORT] =
    /^(?:tcp:\/\/)?(\w[\w.-]{0,252})(?:\s*:\s*(\d+))?\/?$/.exec(text.trim().toLowerCase()) ?? [];
  return host && Number(port) >= 1 && Number(port) <= MAX_PORT ? `${host}:${Number(port)}` : undefined;
}
