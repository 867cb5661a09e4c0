import { resolve } from "node:path";
import { expect, test } from "vitest";
import { newDocument } from "#shared/graph/file/new-document";
import type { SocketSpec } from "#shared/graph/schema";
import { formatDiagnostic } from "#shared/scribble/format-diagnostic";
import { setControls } from "./controls";

function set(type: SocketSpec["type"] | "menu", text: string, name = "Blur size") {
  const kind =
    type === "menu" ? { type: "integer" as const, options: ["Soft light", "Multiply", "4"] } : { type };
  const control = {
    type: "@control",
    label: "Blur size",
    x: 0,
    y: 0,
    sockets: [{ key: "value", label: "Value", ...kind }],
    keyframes: { value: [{ frame: 0, value: 1, easing: "hold" as const }] },
  };
  try {
    const node = setControls({ ...newDocument(), nodes: { control } }, [[name, text]]).nodes.control!;
    expect(node.keyframes).toBeUndefined();
    return node.values!.value;
  } catch (error) {
    return error.diagnostics.map(formatDiagnostic).join();
  }
}

test.each([
  ["number", "0,5", 0.5],
  ["number", "1/4", 0.25],
  ["integer", " -12", -12],
  ["toggle", "ON", true],
  ["toggle", "0", false],
  ["point", "0.5,-1", [0.5, -1]],
  ["point", "0,5; -1", [0.5, -1]],
  ["point", "0,5 -1,5", [0.5, -1.5]],
  ["point", "[1/2, 3]", [0.5, 3]],
  ["vector", "[1, 2,3]", [1, 2, 3]],
  ["vector", "(1,2,3)", [1, 2, 3]],
  ["color", "#F03", [1, 0, 0.2, 1]],
  ["color", "ff003333", [1, 0, 0.2, 0.2]],
  ["color", "1,0.5,0", [1, 0.5, 0, 1]],
  ["ramp", "#000,#fff", [0, 0, 0, 0, 1, 1, 1, 1, 1, 1]],
  ["curve", "0,1,1,0", [0, 1, 1, 0]],
  ["curve", "0,0 0,1 1,1 1,0", [0, 0, 0, 1, 1, 1, 1, 0]],
  ["menu", "soft-light", 0],
  ["menu", "4", 2],
  ["menu", "1", 1],
  ["text", " a=b ", " a=b "],
  ["file", "my photo.jpg", resolve("my photo.jpg")],
] as const)("a %s is read from %j", (type, text, value) => {
  expect(set(type, text)).toEqual(value);
});

test.each([
  ["number", "lots", /takes a number, but was given "lots"/],
  ["integer", "2.5", /takes a whole number/],
  ["toggle", "maybe", /on or off/],
  ["point", "0,5,1", /decimal commas as "0,5;-1"/],
  ["color", "255,128,0", /from 0 to 1/],
  ["menu", "Multiplu", /Did you mean "Multiply"/],
] as const)("a %s is not read from %j", (type, text, message) => {
  expect(set(type, text)).toMatch(message);
});

test("a control is found whatever its case and spacing, and a slip gets a suggestion", () => {
  expect(set("number", "2", "blur_size")).toBe(2);
  expect(set("number", "2", "Blur sise")).toMatch(/no control "Blur sise".*Did you mean "Blur size"/s);
  expect(set("number", "2", "x")).toMatch(/Its controls are "Blur size"/);
});
