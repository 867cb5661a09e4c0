import { expect, test } from "vitest";
import { library, sketch } from "../pipeline/testing/graphs";
import { ChosenFiles } from "./chosen-files";

test("a document reaches no server that the user has not used", () => {
  const [near, far] = ["\\\\nas\\art\\a.png", "\\\\far\\art\\a.png"];
  const disguised = "\\\\?\\UNC\\far\\art\\a.png";
  const paths = ["C:\\art\\a.png", near, far, disguised];
  const document = sketch(
    Object.fromEntries(paths.map((file, index) => [`n${index}`, ["@photo", undefined, { file }]])),
  );
  const chosen = new ChosenFiles();
  chosen.addAllIn({ document, name: "", warnings: [], copiedFrom: "\\\\NAS\\art\\a.qgraph" }, library);
  expect(paths.map((path) => chosen.has(path))).toEqual([true, true, false, false]);
  chosen.add("\\\\far\\other\\b.png");
  expect(chosen.has(far)).toBe(true);
});
