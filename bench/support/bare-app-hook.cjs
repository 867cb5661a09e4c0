// Loaded into the app's main process before the app itself. See bare-app.ts.
const { app, BrowserWindow, Menu } = require("electron");

const window = () => BrowserWindow.getAllWindows()[0];
const pageIsThere = new Promise((done) =>
  app.once("web-contents-created", (_, page) => page.once("dom-ready", done)),
);

const CALLS = {
  inPage: (script) => window().webContents.executeJavaScript(script),
  clickMenu: (id) => void Menu.getApplicationMenu().getMenuItemById(id).click({}),
  hide: () => window().hide(),
  show: () => window().show(),
};

process.on("message", async ([name, argument]) => {
  await pageIsThere;
  process.send([await CALLS[name](argument)]);
});
