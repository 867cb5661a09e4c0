import { toast } from "sonner";
import { registerCodeCommands } from "../code-editor/commands";
import { serveNativeMenus } from "../commands/native-menus";
import { listenForShortcuts } from "../commands/shortcuts";
import { followServers } from "../devices/servers";
import { reportEdits, showDocument } from "../files/documents";
import { registerHelpCommands } from "../help/commands";
import { startPreview } from "../preview/driver";
import { restoreRoom } from "../preview/remembered-room";
import { useRun } from "../preview/state";
import { refreshDevices } from "../state/devices";
import { setLibraryFiles } from "../state/document";
import { restoreLayout, useLayout } from "../state/layout";
import { useSession } from "../state/session";
import { useSettings } from "../state/settings";
import { followTheme } from "../theme/theme";
import { startPlayer } from "../time/player";
import { registerWindowCommands } from "./window-commands";

/** Joins the stores to the main process, and fills them with the window's first document. */
export async function start(): Promise<void> {
  const { quibble } = window;
  quibble.on("document-opened", showDocument);
  quibble.on("document-status", (status) => useSession.setState({ status }));
  quibble.on("own-code", () => {
    useSession.setState({ paused: "own-code" });
    useRun.setState({ live: false });
  });
  quibble.on("library-changed", setLibraryFiles);
  quibble.on("recent-files", (recentFiles) => useSession.setState({ recentFiles }));
  quibble.on("settings", (settings) => useSettings.setState(settings));
  quibble.on("problem", (message) => toast.error(message, { id: message, duration: 12_000 }));
  window.addEventListener("unhandledrejection", ({ reason }) => {
    toast.error("Something went wrong. Your graph is unchanged.", {
      description: String(reason?.message ?? reason),
    });
  });
  startPreview();
  startPlayer();
  reportEdits();
  registerWindowCommands();
  registerCodeCommands();
  registerHelpCommands();
  listenForShortcuts();
  serveNativeMenus();

  void refreshDevices();
  const { opened, libraryFiles, settings, examples, recentFiles } = await quibble.start();
  useSettings.setState(settings);
  followServers();
  followTheme();
  restoreLayout();
  restoreRoom();
  useLayout.setState({ touring: settings.firstRun });
  useSession.setState({ examples, recentFiles });
  setLibraryFiles(libraryFiles);
  showDocument(opened);
}
