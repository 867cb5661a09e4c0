import { socketValue, TYPE_PHRASES } from "#shared/graph/socket-types";
import type { Library, NodeDefinition, Socket } from "#shared/library/types";

const INTRODUCTION = `# Nodes

Every node in the palette, with its sockets. In the app, select a node and press Shift+F1 to come to its place here.
This page is [generated](architecture.md#adding-a-node) from the nodes' own help.

- Lengths are in view units: the picture is 4 wide, centred on the origin, and y grows downward. In a 3D scene y points up.
- A slider's range is only where its ends are. You can type any value.
- Changing a menu rebuilds the poem. Changing any other value does not.
- An input that starts as "position" or "place" reads that from the frame around it until you wire it.
- A socket marked "whole" carries every item at once, so what is wired to it must come from another poem.`;

const KINDS: Partial<Record<NodeDefinition["kind"], string>> = {
  stanza: "A stanza: a frame that holds other nodes.",
  group: "A group: open it to see how it works.",
};

const escaped = (text: string): string => text.replace(/[|*<>]/g, "\\$&");

function describeType(socket: Socket): string {
  if (socket.options) return `menu: ${socket.options.join(", ")}`;
  const range = socket.min === undefined ? "" : `, ${socket.min} to ${socket.max}`;
  return `${TYPE_PHRASES[socket.type].replace(/^a /, "")}${socket.whole ? ", whole" : ""}${range}`;
}

function describeStart(socket: Socket): string {
  if (socket.implicit) return socket.implicit;
  if (socket.seed) return "random";
  if (socket.wireOnly || socket.whole || socket.type === "ramp" || socket.type === "curve") return "";
  const value = socketValue(socket, undefined);
  if (socket.options) return socket.options[Number(value)] ?? "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (!Array.isArray(value)) return String(value);
  if (socket.type !== "color") return value.join(", ");
  const digits = value.map((channel) =>
    Math.round(channel * 255)
      .toString(16)
      .padStart(2, "0"),
  );
  return `#${digits.join("").replace(/ff$/, "")}`;
}

function describeNode({ label, help, kind, inputs, outputs }: NodeDefinition): string {
  const row = (role: string, socket: Socket, start: string): string =>
    `| ${[role, socket.label, describeType(socket), start, socket.help ?? ""].map(escaped).join(" | ")} |`;
  const rows = [
    ...inputs.map((socket) => row(socket.inner ? "takes back" : "in", socket, describeStart(socket))),
    ...outputs.map((socket) => row(socket.inner ? "lends" : "out", socket, "")),
  ];
  const table =
    rows.length > 0
      ? [["| | Socket | Type | Starts as | What it is |", "|---|---|---|---|---|", ...rows].join("\n")]
      : [];
  return [`### ${label}`, `${escaped(help)} ${KINDS[kind] ?? ""}`.trim(), ...table].join("\n\n");
}

/** The text of docs/nodes.md. */
export function nodeReference(library: Library): string {
  const nodes = [...library.definitions.values()].sort((a, b) => a.label.localeCompare(b.label, "en"));
  const categories = [...new Set(nodes.flatMap(({ category }) => category ?? []))].sort();
  const nodesIn = (category: string): NodeDefinition[] => nodes.filter((node) => node.category === category);
  const link = ({ label }: NodeDefinition): string =>
    `[${label}](#${label
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-")})`;
  const contents = categories.map(
    (category) => `| ${category} | ${nodesIn(category).map(link).join(", ")} |`,
  );
  const sections = categories.flatMap((category) => [
    `## ${category} nodes`,
    ...nodesIn(category).map(describeNode),
  ]);
  return `${[INTRODUCTION, ["| Category | Nodes |", "|---|---|", ...contents].join("\n"), ...sections].join("\n\n")}\n`;
}
