import { join, relative } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { pathToFileURL } from "node:url";
import { app, net, protocol, session, type WebPreferences } from "electron";
import { thumbnailDirectory } from "../host/documents/examples";
import { packageDirectory } from "../host/paths";

const SCHEME = "quibble";
const ORIGIN = `${SCHEME}://app`;
const THUMBNAILS = "/thumbnails/";

export const PAGE_URL = `${ORIGIN}/index.html`;

export function thumbnailUrl(file: string): string {
  return `${ORIGIN}${THUMBNAILS}${encodeURIComponent(file)}`;
}

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  // CodeMirror, Radix and the colour picker add style elements.
  "style-src 'self' 'unsafe-inline'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

export const WEB_PREFERENCES: WebPreferences = {
  preload: join(packageDirectory, "out", "preload", "index.cjs"),
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  webviewTag: false,
  // The spelling checker would download dictionaries.
  spellcheck: false,
};

/** The page has a scheme of its own, since one loaded from `file:` could read any file. */
async function serve(request: Request): Promise<Response> {
  const path = unescapeUrl(new URL(request.url).pathname);
  const [folder, name] = path.startsWith(THUMBNAILS)
    ? [thumbnailDirectory, path.slice(THUMBNAILS.length)]
    : [join(packageDirectory, "out", "renderer"), path];
  const file = join(folder, name);
  const found = relative(folder, file).startsWith("..")
    ? undefined
    : await net.fetch(pathToFileURL(file).href).catch(() => undefined);
  if (!found) return new Response(null, { status: 404 });
  const headers = new Headers(found.headers);
  headers.set("Content-Security-Policy", CONTENT_SECURITY_POLICY);
  return new Response(found.body, { headers });
}

/** Must be called before the app is ready. */
export function secureApp(): void {
  // The app has no use for the network, so not even Chromium's own services can look up a host.
  app.commandLine.appendSwitch("host-resolver-rules", "MAP * ~NOTFOUND");
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on("web-contents-created", (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: "deny" }));
    contents.on("will-attach-webview", (event) => event.preventDefault());
    // WebRTC heeds neither the content security policy nor the rule on hosts.
    contents.setWebRTCIPHandlingPolicy("disable_non_proxied_udp");
    contents.on("will-frame-navigate", (event) => {
      // The page may load itself again.
      if (!event.isMainFrame || event.url !== PAGE_URL) event.preventDefault();
    });
  });
  app.once("ready", () => {
    const { defaultSession } = session;
    protocol.handle(SCHEME, serve);
    defaultSession.setSpellCheckerLanguages([]);
    defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
    defaultSession.setPermissionCheckHandler(() => false);
    defaultSession.on("will-download", (event) => event.preventDefault());
  });
}
