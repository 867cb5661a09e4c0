import { expect, test } from "vitest";
import { listExamples } from "../../electron/host/documents/examples";
import { topicsOf } from "./topics";

const found = (query) =>
  topicsOf(listExamples(), query).flatMap(({ examples }) => examples.map(({ name }) => name));

test("every example is under one topic", () => {
  expect(found("").sort()).toEqual(
    listExamples()
      .map(({ name }) => name)
      .sort(),
  );
});

test("words match in any order, and a topic's name finds its examples", () => {
  expect(found("fire  FLAME")).toEqual(["flame-ember"]);
  expect(found("3d")).toContain("still-life");
});
