import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { PNG } from "pngjs";
import { newDocument } from "#shared/graph/file/new-document";
import type { GraphDocument } from "#shared/graph/schema";
import { callSchemas } from "#shared/protocol/bridge-messages";
import { expectTitles, expectToRun, graphWithNote, readGraph } from "./support/documents";
import { examplePath, expect, test } from "./support/test";

test("the page is sandboxed and isolated, with no Node, no eval and no permissions", async ({ launch }) => {
  const { page, electron } = await launch({ document: graphWithNote("mine") });
  const preferences = await electron.evaluate(({ BrowserWindow }) => {
    const contents = BrowserWindow.getAllWindows()[0]!.webContents;
    return Reflect.get(contents, "getLastWebPreferences").call(contents);
  });
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    nodeIntegrationInSubFrames: false,
    webSecurity: true,
    allowRunningInsecureContent: false,
    experimentalFeatures: false,
    webviewTag: false,
  });
  expect(preferences.enableBlinkFeatures).toBeFalsy();
  const found = await page.evaluate(async () => {
    const violation = new Promise((resolve) => {
      document.addEventListener("securitypolicyviolation", (event) => resolve(event.originalPolicy));
    });
    document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    return {
      globals: ["require", "process", "ipcRenderer", "ran"].filter((name) => name in window),
      policy: await violation,
      notifications: await Notification.requestPermission(),
    };
  });
  expect(found).toEqual({
    globals: [],
    notifications: "denied",
    policy: expect.stringMatching(/^default-src 'none'; script-src 'self';/),
  });
});

test("the page reaches no server, opens no window and goes nowhere", async ({ launch }) => {
  let connectionCount = 0;
  const server = createServer((_request, response) => response.end()).on(
    "connection",
    () => connectionCount++,
  );
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const udp = createSocket("udp4").on("message", () => connectionCount++);
  await once(udp.bind(0, "127.0.0.1").unref(), "listening");
  const app = await launch({ document: graphWithNote("mine") });
  // WebRTC is outside the content security policy.
  const peers = [`stun:127.0.0.1:${udp.address().port}`, `turn:${new URL(url).host}?transport=tcp`];
  await app.page.evaluate(async (urls) => {
    const peer = new RTCPeerConnection({ iceServers: [{ urls, username: "a", credential: "b" }] });
    peer.createDataChannel("");
    await peer.setLocalDescription();
    await new Promise((resolve) => {
      peer.onicecandidate = ({ candidate }) => candidate || resolve(0);
      setTimeout(resolve, 5000);
    });
  }, peers);
  const home = app.page.url();

  const results = await app.page.evaluate(async (url) => {
    const refused = (work: Promise<unknown>) =>
      work.then(
        () => false,
        () => true,
      );
    const results = [
      await refused(fetch(url)),
      await refused(Object.assign(new Image(), { src: url }).decode()),
      window.open(url) === null,
      await new Promise((resolve) => {
        Object.assign(new WebSocket(url.replace("http", "ws")), { onerror: () => resolve(true) });
      }).catch(() => true),
    ];
    navigator.sendBeacon(url);
    document.head.append(
      ...["preconnect", "prefetch"].map((rel) =>
        Object.assign(document.createElement("link"), { rel, href: url }),
      ),
      Object.assign(document.createElement("iframe"), { src: url }),
    );
    location.href = url;
    return results;
  }, url);
  expect(results).toEqual([true, true, true, true]);
  await expectTitles(app, "graph");
  expect(await app.page.evaluate(() => window.quibble.readClipboard().then(() => location.href))).toBe(home);
  expect(connectionCount).toBe(0);
  server.close();
  udp.close();
});

test("in a session of running, typing and reading the manual, Chromium asks for nothing remote", async ({
  launch,
  folder,
}) => {
  const log = join(folder, "network.json");
  const app = await launch({ files: [examplePath("gradient")], switches: [`--log-net-log=${log}`] });
  await expectToRun(app);
  await app.page.getByPlaceholder("Search nodes").pressSequentially("mispeled wurds ");
  await app.clickMenu("help.manual");
  await expect(app.page.locator(".manual-search").first()).toBeVisible();
  const contents = await app.electron.evaluate(({ webContents }) =>
    webContents.getAllWebContents().map((each) => each.getURL()),
  );
  expect(contents).toEqual(["quibble://app/index.html"]);
  await app.clickMenu("file.close");
  await app.exited();
  const text = readFileSync(log, "utf8");
  expect(text).toContain('"events"');
  expect(text.slice(text.indexOf('"events"')).match(/\b(https?|wss?):\/\/[^"]*/g)).toBeNull();
});

test("the app's scheme serves its own files and no others", async ({ launch }) => {
  const app = await launch({ document: graphWithNote("mine") });
  const paths = [
    "index.html",
    "..%2F..%2Fpackage.json",
    "thumbnails/..%2Fgradient.qgraph",
    "%2e%2e/%2e%2e/package.json",
    "%",
    "%00",
  ];
  const statuses = await app.electron.evaluate(
    ({ net }, paths) =>
      Promise.all(paths.map(async (path) => (await net.fetch(`quibble://app/${path}`)).status)),
    paths,
  );
  expect(statuses).toEqual([200, 404, 404, 404, 404, 404]);
});

test("the bridge is the listed calls, whose listeners get data alone, and only at the page's address", async ({
  launch,
}) => {
  const app = await launch({ document: graphWithNote("mine") });
  expect((await app.page.evaluate(() => Object.keys(window.quibble))).sort()).toEqual(
    [...Object.keys(callSchemas), "on"].sort(),
  );
  const heard = await app.page.evaluateHandle(() => ({
    args: new Promise((resolve) => window.quibble.on("command", (...args) => resolve(args))),
  }));
  await app.clickMenu("node.add-note");
  expect(await heard.evaluate(({ args }) => args)).toEqual(["node.add-note"]);
  const answer = await app.electron.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    await webContents.loadURL("data:text/html,");
    return webContents.executeJavaScript("quibble.readClipboard().catch(String)");
  });
  expect(answer).toContain("Only the app's own page");
});

test("calls with bad arguments, or for files that the user never chose, are refused", async ({
  launch,
  folder,
}) => {
  const photo = join(folder, "photo.png");
  writeFileSync(photo, PNG.sync.write(new PNG({ width: 8, height: 8 })));
  writeFileSync(join(folder, "other.qgraph"), JSON.stringify(graphWithNote("other")));
  const app = await launch({ document: graphWithNote("mine") });
  const { page } = app;
  await expect(page.evaluate(() => window.quibble.save({ nodes: 1 } as never))).rejects.toThrow("invalid");
  const escaping = page.evaluate((document) => window.quibble.saveGroup(document, "../out"), newDocument());
  await expect(escaping).rejects.toThrow("invalid");
  const opened = await page.evaluate(
    async (path) => {
      const { openRecent, openExample, dropFile } = window.quibble;
      const outcomes = [
        await openRecent(path),
        await openExample(path),
        await dropFile(new File([], path), "open"),
      ];
      return outcomes.map(({ status }) => status);
    },
    join(folder, "other.qgraph"),
  );
  expect(opened).toEqual(["failed", "failed", "failed"]);

  const document: GraphDocument = {
    ...newDocument(),
    nodes: {
      photo: { type: "@photo", x: 0, y: 0, values: { file: photo } },
      viewer: { type: "@viewer", x: 400, y: 0, wires: { picture: { node: "photo", socket: "picture" } } },
    },
  };
  const request = { document, size: { width: 8, height: 8 }, frames: { first: 0, last: 0 } };
  const render = () =>
    page.evaluate(async (request) => (await window.quibble.renderPicture(request)).status, request);
  expect(await render()).toBe("failed");
  await Promise.all([page.evaluate(() => window.quibble.chooseFile("photo")), app.answerDialog(photo)]);
  expect(await render()).toBe("done");
});

test("a window that is not an editor gets no answers", async ({ launch }) => {
  const app = await launch({ document: graphWithNote("mine") });
  const answer = await app.electron.evaluate(async ({ app, BrowserWindow }) => {
    const preload = `${app.getAppPath()}/out/preload/index.cjs`;
    const stranger = new BrowserWindow({ show: false, webPreferences: { preload } });
    await stranger.loadURL("data:text/html,");
    return stranger.webContents.executeJavaScript("quibble.readClipboard().catch(String)");
  });
  expect(answer).toContain("Only the app's own page");
});

test("a graph that brings its own code runs only once the user agrees", async ({ launch, folder }) => {
  const document = { ...readGraph(examplePath("gradient")), scribbles: { "theirs.qbl": "__verse idle(){}" } };
  const first = await launch({ document });
  const request = { document, size: { width: 8, height: 8 }, frames: { first: 0, last: 0 } };
  expect(
    await first.page.evaluate((request) => window.quibble.renderPicture(request), request),
  ).toMatchObject({
    message: expect.stringContaining("code of its own"),
  });
  await first.page.evaluate(() => window.quibble.trustCode());
  await first.kill();
  await expectToRun(await launch({ files: [join(folder, "graph.qgraph")] }));
});

test("code that arrives later, as by a paste, neither runs nor enters the library", async ({ launch }) => {
  const app = await launch({ files: [examplePath("gradient")] });
  const { page } = app;
  await expectToRun(app);
  const document: GraphDocument = {
    ...readGraph(examplePath("gradient")),
    scribbles: { "theirs.qbl": "/** Idle\n * @category Patterns */\n__verse idle(){}" },
    groups: {
      wrap: { label: "Wrap", inputs: [], outputs: [], nodes: { idle: { type: "idle", x: 0, y: 0 } } },
    },
  };
  const saved = await page.evaluate((document) => window.quibble.saveGroup(document, "wrap"), document);
  expect(saved).toMatchObject({ message: expect.stringContaining("code of its own") });
  const settled = await page.evaluate(async (document) => {
    const { on, requestPreview } = window.quibble;
    const request = { revision: 1000, document, size: { width: 8, height: 8 }, frame: 0, epoch: 0 };
    const told = new Promise((resolve) => on("own-code", resolve));
    const settled = new Promise((resolve) =>
      on("preview", (event) => event.revision === 1000 && resolve(event)),
    );
    await Promise.all([requestPreview(request), told]);
    return settled;
  }, document);
  expect(settled).toEqual({ kind: "settled", revision: 1000, diagnostics: expect.anything() });
});
