import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { example } from "../host/devices/testing/examples";
import { openNamespace, REMOTE_CLIENT, startPocld } from "../host/devices/testing/loopback";
import { buildFixture } from "../host/engine/testing/native";
import { packageDirectory } from "../host/paths";
import { temporaryFolder } from "../host/testing/temporary-folder";
import { onTerminal, percentagesIn, suiteCommandLine } from "./testing/command-line";

const quibble = suiteCommandLine();
const PATIENCE = { timeout: 150_000, interval: 10 };

let namespace: Awaited<ReturnType<typeof openNamespace>>;
let nextPort = 11000;
beforeAll(async () => {
  namespace = await openNamespace();
});
afterAll(() => namespace.close());

async function server() {
  nextPort += 10;
  const cache = join(packageDirectory, ".runtime", "test-cache", "pocld");
  const started = await startPocld(nextPort, cache, namespace.enter);
  onTestFinished(() => started.kill());
  return started;
}

/** A folder with the example as g.qgraph, and commands that run there, inside the namespace. */
function project(name: string, controls?: Record<string, number>) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "g.qgraph"), JSON.stringify(example(name, controls)));
  const start = (words: string[], env = {}) =>
    quibble.start(folder, [...namespace.enter, ...words], { ...REMOTE_CLIENT, ...env });
  const filesIn = (name: string) =>
    readdirSync(join(folder, name)).map((file) => readFileSync(join(folder, name, file), "base64"));
  return { folder, start, filesIn, run: (line: string, env = {}) => start(line.split(" "), env) };
}

test("two servers share an animation, and one that is killed halfway costs no frame", async () => {
  const [kept, killed] = [await server(), await server()];
  const { folder, run, filesIn } = project("julia-dance");
  const command = `quibble run g.qgraph --size 160x90 --frames 0..199 --json --remote ${kept.address}`;
  expect(await run(`${command} -o one/###.png`)).toMatchObject({ status: 0, stderr: "" });

  // The first is held back until the second has drawn frames of its own, however late that one connects.
  kept.freeze();
  const shared = run(`${command} --remote ${killed.address} -o two/###.png`);
  const writtenCount = () => readdirSync(join(folder, "two")).length;
  await vi.waitFor(() => expect(writtenCount()).toBeGreaterThan(0), PATIENCE);
  kept.thaw();
  await vi.waitFor(() => expect(writtenCount()).toBeGreaterThan(60), PATIENCE);
  await killed.kill();

  const { status, stdout, stderr } = await shared;
  expect(stderr).toMatch(
    new RegExp(`^warning: .* on ${killed.address} dropped out.* Its share goes to the other devices.\\n$`),
  );
  expect(status).toBe(0);
  expect(JSON.parse(stdout).devices).toEqual([
    {
      name: expect.stringContaining(killed.address),
      share: expect.toSatisfy((share) => share > 0),
      lost: true,
    },
    {
      name: expect.stringContaining(kept.address),
      share: expect.toSatisfy((share) => share > 0),
      lost: false,
    },
  ]);
  expect(filesIn("two")).toEqual(filesIn("one"));
});

test("two servers share a flame, and one that is killed halfway costs no sample", async () => {
  const [kept, killed] = [await server(), await server()];
  const { run, start, filesIn } = project("flame-spiral", { Quality: 2000 });
  const command = `quibble run g.qgraph --size 320x180 --remote ${kept.address}`;
  const both = `${command} --remote ${killed.address}`;
  expect(await run(`${command} -o one/flame.png`)).toMatchObject({ status: 0, stderr: "" });
  const reach = ({ output }: ReturnType<typeof start>, percentage: number) =>
    vi.waitFor(() => expect(Math.max(...percentagesIn(output.stdout))).toBeGreaterThan(percentage), PATIENCE);

  // Each is held back in turn, so that both are sure to have sums, however late either connects.
  kept.freeze();
  const merged = start(onTerminal(`${both} -o two/flame.png`));
  await reach(merged, 10);
  killed.freeze();
  kept.thaw();
  await reach(merged, Math.max(...percentagesIn(merged.output.stdout)) + 10);
  killed.thaw();
  expect(await merged).toMatchObject({ status: 0, stdout: expect.stringContaining("merge_light") });
  expect(filesIn("two")).toEqual(filesIn("one"));

  kept.freeze();
  const shared = start(onTerminal(`${both} -o three/flame.png`));
  await reach(shared, 0);
  kept.thaw();
  await reach(shared, 40);
  await killed.kill();

  const { status, stdout } = await shared;
  expect(stdout).toMatch(new RegExp(`warning: .* on ${killed.address} dropped out`));
  expect(status).toBe(0);
  expect(filesIn("three")).toEqual(filesIn("one"));
});

test("frames are the same when answers come before the client has finished sending", async () => {
  const { address } = await server();
  const { folder, run, filesIn } = project("julia-dance");
  const command = `quibble run g.qgraph --size 160x90 --frames 0..199 --remote ${address}`;
  const slowly = { LD_PRELOAD: buildFixture("slow-sender", folder) };
  expect(await run(`${command} -o one/###.png`)).toMatchObject({ status: 0, stderr: "" });
  expect(await run(`${command} -o two/###.png`, slowly)).toMatchObject({ status: 0, stderr: "" });
  expect(filesIn("two")).toEqual(filesIn("one"));
});

test("a server whose second port is closed is refused with that port's number", async () => {
  const { address } = await server();
  // The server's last port answers, and the one after it does not.
  const last = address.replace(/\d+$/, (port) => `${Number(port) + 2}`);
  const { status, stderr } = await project("gradient").run(`quibble run g.qgraph --remote ${last}`);
  expect(stderr).toMatch(new RegExp(`Both its port and the next must be open .*:${nextPort + 3}`));
  expect(status).toBe(1);
});

test("the run fails when its only server dies, and finished frames stay", async () => {
  const only = await server();
  const { folder, run } = project("julia-dance");
  const running = run(
    `quibble run g.qgraph --size 160x90 --frames 0..9999 --remote ${only.address} -o f/####.png`,
  );
  await vi.waitFor(() => expect(readdirSync(join(folder, "f"))).toContain("0003.png"), PATIENCE);
  await only.kill();
  expect(await running).toMatchObject({
    status: 1,
    stderr: `error: The connection to ${only.address} was lost.\n`,
  });
  expect(readdirSync(join(folder, "f")).filter((name) => !/^\d+\.png$/.test(name))).toEqual([]);
});

test("servers that are dead or hang do not hold up this computer's devices", async () => {
  const hanging = await server();
  hanging.freeze();
  const { run } = project("gradient");
  const { status, stderr } = await run(
    `quibble run g.qgraph --size 16x9 --device all --remote ${hanging.address} --remote 127.0.0.1:12000 -o out.png`,
  );
  expect(stderr).toContain("Nothing is listening at 127.0.0.1:12000");
  expect(stderr).toContain(`The server ${hanging.address} was left out.`);
  expect(status).toBe(0);
});

test("a server's devices are listed, or the missing remote driver is named with its remedy", async () => {
  const { address } = await server();
  const { folder, run } = project("gradient");
  const listed = await run(`quibble devices --remote ${address}`);
  expect(listed.stdout).toMatch(new RegExp(`\\n\\d +.* on ${address} +CPU +PoCL-Remote`));
  const lacking = await run(`quibble run g.qgraph --remote ${address}`, {
    QUIBBLE_POCL_REMOTE: folder,
    OCL_ICD_VENDORS: folder,
  });
  expect(lacking.stderr).toMatch(/no PoCL with the remote driver.*micromamba create .* pocl-remote=6.0/);
  expect(lacking.status).toBe(1);
});
