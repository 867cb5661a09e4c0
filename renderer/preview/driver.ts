import equal from "fast-deep-equal";
import { sameResults } from "#shared/graph/edits/same-results";
import type { GraphDocument } from "#shared/graph/schema";
import { VIEWER_PORT_MESSAGE } from "#shared/protocol/bridge";
import type { RunProgress, ViewerMessage } from "#shared/protocol/engine";
import { type PreviewEvent, VIEW_OUTPUT } from "#shared/protocol/preview";
import { chosenDeviceId, useDevices } from "../state/devices";
import { setDiagnostics } from "../state/diagnostics";
import { currentDocument } from "../state/document";
import { useLibrary } from "../state/library";
import { usePlayback } from "../state/playback";
import { useProbe } from "../state/probe";
import { setReport, useProfile } from "../state/profile";
import { useScope } from "../state/scope";
import { useSettings } from "../state/settings";
import { Scheduler, type Sent, type Wish } from "./scheduler";
import { previewSize, scaleSize } from "./sizes";
import { NO_RESULTS, useResults, useRun, useViewport } from "./state";
import { currentTraits, isAnimated } from "./traits";

const SHOW_PROGRESS_AFTER_MS = 300;

/** Requests whose pictures may still arrive. */
const awaited = new Map<number, Sent>();
let lastWish: Wish | undefined;
let lastSent: Sent | undefined;
let lastRun: Wish | undefined;
let isUpdateQueued = false;
let progress: RunProgress = { phase: "building", fraction: 0 };
let progressTimer: ReturnType<typeof setTimeout> | undefined;

const scheduler = new Scheduler((request, sent) => {
  awaited.set(sent.revision, sent);
  lastSent = sent;
  progressTimer ??= setTimeout(() => useRun.setState({ progress }), SHOW_PROGRESS_AFTER_MS);
  window.quibble.requestPreview(request).catch((error: Error) => {
    const diagnostics = [{ severity: "error", code: "preview-refused", message: error.message } as const];
    onEvent({ kind: "settled", revision: sent.revision, diagnostics });
  });
});

function endProgress(): void {
  clearTimeout(progressTimer);
  progressTimer = scheduler.busy
    ? setTimeout(() => useRun.setState({ progress }), SHOW_PROGRESS_AFTER_MS)
    : undefined;
  progress = { phase: "running", fraction: 0 };
}

function currentWish(): Wish | undefined {
  const { room, zoomedIn, pointer } = useViewport.getState();
  if (!room) return undefined;
  const document = currentDocument();
  const traits = currentTraits();
  const { frame, epoch } = usePlayback.getState();
  const keptSize =
    traits.stateOnCanvas && lastWish?.epoch === epoch && lastWish.frame > 0 ? lastWish.size : undefined;
  return {
    document,
    size: keptSize ?? previewSize(document, room, zoomedIn, useRun.getState().fullSize),
    deviceId: chosenDeviceId(),
    probe: useProbe.getState().probe,
    frame: isAnimated(traits) ? frame : 0,
    epoch: traits.simulation ? epoch : 0,
    pointer: traits.pointer ? pointer : undefined,
    paused: !useRun.getState().live || useDevices.getState().list?.devices.length === 0,
    exact: traits.simulation,
  };
}

function isSameWish({ document: a, ...restOfA }: Wish, { document: b, ...restOfB }: Wish): boolean {
  return equal(restOfA, restOfB) && sameResults(a, b);
}

function update(): void {
  isUpdateQueued = false;
  const wish = currentWish();
  if (!wish || (lastWish && isSameWish(wish, lastWish))) return;
  // After Stop, a mere change of size must not start the same endless work again.
  const isStopped = useRun.getState().outcome === "stopped";
  if (isStopped && lastWish && isSameWish({ ...wish, size: lastWish.size }, lastWish)) return;
  // While time plays, the next frame will carry the pointer's new place.
  const { playing } = usePlayback.getState();
  if (playing && lastWish && isSameWish({ ...wish, pointer: lastWish.pointer }, lastWish)) return;
  lastWish = wish;
  scheduler.want(wish);
}

/** One change often sets several stores, so the request waits until they all have their new values. */
function queueUpdate(): void {
  if (!isUpdateQueued) queueMicrotask(update);
  isUpdateQueued = true;
}

/** Lists the devices again, and if the one in use has gone, runs on the one that takes its place. */
async function leaveLostDevice(): Promise<void> {
  const inUse = (): string | undefined => chosenDeviceId() ?? useDevices.getState().list?.devices[0]?.id;
  const before = inUse();
  useDevices.setState({ list: await window.quibble.listDevices() });
  if (inUse() !== before) lastWish = undefined;
  queueUpdate();
}

function onEvent(event: PreviewEvent): void {
  if (event.kind === "progress") {
    if (!scheduler.progressed(event.revision, event, useResults.getState().revision === event.revision))
      return;
    progress = event;
    if (useRun.getState().progress) useRun.setState({ progress });
    return;
  }
  const { revision, diagnostics, report } = event;
  if (diagnostics.some(({ code }) => code === "device-failure")) void leaveLostDevice();
  // It names the poem that would not end.
  if (revision === lastSent?.revision && useRun.getState().outcome === "stopped") setDiagnostics(diagnostics);
  const sent = scheduler.settled(revision, report, useResults.getState().view?.shape);
  if (!sent) return;
  lastRun = report && sent.wish;
  endProgress();
  setDiagnostics(diagnostics);
  const hasErrors = diagnostics.some(({ severity }) => severity === "error");
  const outcome = report ? "done" : hasErrors ? "failed" : sent.wish.paused ? "unrun" : "empty";
  if (outcome === "empty") useResults.setState({ ...NO_RESULTS, revision });
  if (report || outcome === "empty") setReport(report);
  else useProfile.setState({ stale: true });
  if (!report) awaited.delete(revision);
  const before = useRun.getState().fullSize;
  const fullSize = !report || equal(report.fullSize, before) ? before : report.fullSize;
  useRun.setState({ outcome, settledRevision: revision, fullSize, progress: undefined });
}

function onViewerMessage({ tag, outputs }: ViewerMessage): void {
  const sent = awaited.get(tag);
  if (!sent || tag < useResults.getState().revision) return;
  for (const revision of awaited.keys()) if (revision < tag) awaited.delete(revision);
  useResults.setState({
    revision: tag,
    view: outputs.find(({ name }) => name === VIEW_OUTPUT),
    probe: sent.wish.probe,
    size: scaleSize(sent.wish.size, sent.scale),
    draft: sent.scale < 1,
    outputs: outputs.filter(({ name }) => name !== VIEW_OUTPUT),
  });
}

function dropWork(): void {
  scheduler.reset();
  awaited.clear();
  endProgress();
}

/** The document that the main process was last asked about. */
export function requestedDocument(): GraphDocument | undefined {
  return lastSent?.wish.document;
}

/** The frame on the time bar has yet to be run. A drag that keeps running it again does not hold time up. */
export function isFramePending(): boolean {
  const wish = currentWish();
  if (!wish) return true;
  const hasRun = lastRun?.frame === wish.frame && lastRun.epoch === wish.epoch;
  return (scheduler.busy || isUpdateQueued) && !hasRun;
}

/** Runs the graph once as it stands, even while paused or after a failure. */
export function runNow(): void {
  lastWish = currentWish();
  if (lastWish) scheduler.want({ ...lastWish, paused: false });
}

export function stopPreview(): void {
  usePlayback.setState({ playing: false });
  if (!scheduler.busy) return;
  dropWork();
  useRun.setState({ outcome: "stopped", progress: undefined });
  useProfile.setState({ stale: true });
  void window.quibble.stop();
}

/** Forgets the results of the document that was open. */
export function resetPreview(live: boolean): void {
  dropWork();
  lastWish = lastRun = undefined;
  useResults.setState(NO_RESULTS);
  useRun.setState({ live, outcome: undefined, fullSize: undefined, progress: undefined });
  setDiagnostics([]);
  setReport(undefined);
}

/** Keeps the viewer up to date from here on. It sends nothing while nothing that matters changes. */
export function startPreview(): void {
  window.addEventListener("message", ({ data, ports: [port], source }) => {
    if (data === VIEWER_PORT_MESSAGE && source === window && port) {
      port.onmessage = (message) => onViewerMessage(message.data);
    }
  });
  window.quibble.on("preview", onEvent);
  // The scope is the first store that an edit sets. Hearing of it before React does lets the device work while React draws.
  for (const store of [useScope, useDevices, usePlayback, useProbe, useSettings, useViewport]) {
    store.subscribe(queueUpdate);
  }
  useRun.subscribe(
    (now, before) => (now.live !== before.live || now.fullSize !== before.fullSize) && queueUpdate(),
  );
  useLibrary.subscribe((now, before) => {
    if (now.base !== before.base) lastWish = undefined;
    queueUpdate();
  });
}
