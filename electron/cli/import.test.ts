import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../host/testing/temporary-folder";
import { suiteCommandLine } from "./testing/command-line";

const quibble = suiteCommandLine();

test("import writes a graph that runs, and refuses a faulty file or its own input", async () => {
  const folder = temporaryFolder();
  writeFileSync(
    join(folder, "a.cl"),
    "kernel void count(global int *out){ out[get_global_id(0)] = get_global_id(0); }",
  );
  expect(await quibble(folder, "import a.cl -o a.qgraph")).toMatchObject({ status: 0, stdout: "a.qgraph\n" });
  const { values } = JSON.parse((await quibble(folder, "run a.qgraph --json")).stdout);
  expect(values.out.slice(0, 3)).toEqual([0, 1, 2]);
  expect((await quibble(folder, "import a.cl -o a.cl")).status).toBe(2);

  writeFileSync(join(folder, "b.qbl"), "__poem run(){\n  @VCALL missing();\n}");
  expect(await quibble(folder, "import b.qbl -o b.qgraph")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('b.qbl:2:10: error: there is no verse "missing"'),
  });
  expect(existsSync(join(folder, "b.qgraph"))).toBe(false);
});
