import { expect, test } from "vitest";
import { acceleratorOf, COMMANDS } from "./commands";

test("no two commands share a shortcut", () => {
  const keys = Object.values(COMMANDS).flatMap((command) => command.keys ?? []);
  expect(keys.filter((each, index) => keys.indexOf(each) !== index)).toEqual([]);
});

test("native menus get shortcuts in Electron's spelling", () => {
  expect(acceleratorOf(COMMANDS["node.enter-group"])).toBe("CmdOrCtrl+Down");
  expect(acceleratorOf(COMMANDS["node.fuse"])).toBeUndefined();
});
