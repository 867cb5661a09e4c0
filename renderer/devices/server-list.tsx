import { Trash2 } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { toast } from "sonner";
import type { ServerState } from "#shared/protocol/servers";
import { Button, IconButton } from "../ui/button";
import { WithCode } from "../ui/with-code";
import { useServers } from "./servers";
import "./devices.css";

function statusOf(server: ServerState): string {
  if (server.status !== "connected") return server.status === "failed" ? "Not connected" : "Connecting…";
  const { length } = server.devices;
  return `Connected · ${length} ${length === 1 ? "device" : "devices"}`;
}

async function remove(address: string): Promise<void> {
  const outcome = await window.quibble.removeServer(address);
  if (outcome.status === "failed") toast.error(outcome.message);
}

function ServerRow({ server }: { server: ServerState }): ReactNode {
  const { address } = server;
  return (
    <li className="server" data-status={server.status} aria-label={address}>
      <div className="row">
        <strong className="truncate selectable">{address}</strong>
        <span className="muted spacer" role="status">
          {statusOf(server)}
        </span>
        {server.status === "failed" && (
          <Button small onClick={() => window.quibble.retryServer(address)}>
            Try again
          </Button>
        )}
        <IconButton small icon={Trash2} label={`Remove ${address}`} onClick={() => remove(address)} />
      </div>
      {server.status === "failed" && (
        <p className="muted selectable">
          <WithCode text={server.problem} />
        </p>
      )}
    </li>
  );
}

function AddServer(): ReactNode {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<string>();
  const add = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    const outcome = await window.quibble.addServer(text);
    if (outcome.status === "done") setText("");
    setProblem(outcome.status === "failed" ? outcome.message : undefined);
  };
  return (
    <form className="add-server" onSubmit={add}>
      <div className="row">
        <input
          className="text-input spacer"
          aria-label="Server's address"
          aria-invalid={problem !== undefined}
          placeholder="Host and port, such as studio:10998"
          spellCheck={false}
          value={text}
          onChange={(event) => {
            setText(event.target.value);
            setProblem(undefined);
          }}
        />
        <Button type="submit" disabled={text.trim() === ""}>
          Add server
        </Button>
      </div>
      {problem && <p role="alert">{problem}</p>}
    </form>
  );
}

/** The device panel's part for other computers. */
export function ServerList(): ReactNode {
  const servers = useServers((state) => state.servers);
  return (
    <section className="servers" aria-label="Servers">
      <h3>Servers</h3>
      <p className="muted">
        Another computer lends its devices through PoCL's <code>pocld</code>. That has no password, so keep it
        private.
      </p>
      {servers.length > 0 && (
        <ul>
          {servers.map((server) => (
            <ServerRow key={server.address} server={server} />
          ))}
        </ul>
      )}
      <AddServer />
    </section>
  );
}
