export const MENUS = ["File", "Edit", "Node", "View", "Run", "Help"] as const;

interface CommandSpec {
  label: string;
  /** As in `Mod+Shift+Z`, where `Mod` is Command on macOS and Control elsewhere. Menus show the first. */
  keys?: readonly string[];
  /** Its keys act only while the canvas has the focus, since they mean something else elsewhere. */
  canvasOnly?: boolean;
  /** Its keys mean nothing to a text field, so they first commit what is being typed. */
  commitsTyping?: boolean;
  /** Other words by which the command palette finds it. */
  search?: string;
}

/** Each menu is a list of sections, with a line between them. */
const TABLE = {
  File: [
    {
      "file.new": { label: "New", keys: ["Mod+N"], search: "blank empty" },
      "file.new-window": { label: "New window", keys: ["Mod+Shift+N"] },
      "file.open": { label: "Open…", keys: ["Mod+O"], search: "load import" },
      "file.gallery": { label: "Gallery…", keys: ["Mod+E"], search: "examples templates" },
    },
    {
      "file.save": { label: "Save", keys: ["Mod+S"], commitsTyping: true },
      "file.save-as": { label: "Save as…", keys: ["Mod+Shift+S"], commitsTyping: true },
      "file.revert": { label: "Revert to saved", search: "reload discard" },
    },
    {
      "file.export-picture": {
        label: "Export picture…",
        keys: ["Mod+Shift+E"],
        search: "png jpeg webp image",
      },
      "file.export-animation": { label: "Export animation…", search: "video gif mp4 webm frames movie" },
      "file.export-table": { label: "Export table…", search: "csv results outputs spreadsheet" },
      "file.export-code": { label: "Export code…", search: "scribble qbl opencl kernel" },
    },
    { "file.library-folder": { label: "Show my library folder", search: "scribbles nodes" } },
    { "file.close": { label: "Close window", keys: ["Mod+W"], commitsTyping: true } },
  ],
  Edit: [
    {
      "edit.undo": { label: "Undo", keys: ["Mod+Z"] },
      "edit.redo": { label: "Redo", keys: ["Mod+Shift+Z", "Mod+Y"] },
    },
    {
      "edit.cut": { label: "Cut", keys: ["Mod+X"] },
      "edit.copy": { label: "Copy", keys: ["Mod+C"] },
      "edit.paste": { label: "Paste", keys: ["Mod+V"] },
      "edit.duplicate": { label: "Duplicate", keys: ["Mod+D", "Shift+D"] },
      "edit.delete": { label: "Delete", keys: ["Delete", "Backspace"], search: "remove" },
      "edit.dissolve": {
        label: "Delete and reconnect",
        keys: ["Mod+Delete", "Mod+Backspace"],
        search: "dissolve remove",
      },
      "edit.broken-wires": { label: "Remove broken wires", search: "delete missing socket" },
    },
    {
      "edit.select-all": { label: "Select all", keys: ["Mod+A"] },
      "edit.select-none": { label: "Select nothing", keys: ["Escape"], canvasOnly: true },
    },
  ],
  Node: [
    {
      "node.search": { label: "Add node…", keys: ["Shift+A"], search: "new verse stanza insert" },
      "node.add-note": { label: "Add note", keys: ["Shift+N"], search: "comment" },
    },
    {
      "node.new-verse": { label: "New verse", search: "write own code custom" },
      "node.new-stanza": { label: "New stanza", search: "write own code custom" },
      "node.edit-code": { label: "Edit code", keys: ["E"] },
      "node.edit-copy": { label: "Edit a copy", search: "code custom" },
    },
    {
      "node.rename": { label: "Rename", keys: ["F2"] },
      "node.bypass": { label: "Bypass", keys: ["M"], search: "mute disable skip" },
      "node.collapse": { label: "Collapse or expand", keys: ["H"], search: "fold" },
      "node.probe": { label: "Show in viewer", keys: ["V"], search: "probe inspect value" },
    },
    {
      "node.split": { label: "Split here", search: "poem kernel" },
      "node.fuse": { label: "Fuse", search: "join merge poems kernels" },
      "node.earlier": { label: "Run earlier", keys: ["["], search: "order effect" },
      "node.later": { label: "Run later", keys: ["]"], search: "order effect" },
    },
    {
      "node.group": { label: "Group", keys: ["Mod+G"] },
      "node.ungroup": { label: "Ungroup", keys: ["Mod+Shift+G"] },
      "node.enter-group": { label: "Open group", keys: ["Mod+ArrowDown"], search: "enter inside" },
      "node.leave-group": { label: "Leave group", keys: ["Mod+ArrowUp"], search: "exit parent" },
      "node.save-group": { label: "Save group to my library" },
      "node.library-group": { label: "Use the library's group", search: "reset revert original" },
    },
    { "node.tidy": { label: "Tidy layout", keys: ["Shift+L"], search: "arrange align" } },
  ],
  View: [
    { "view.commands": { label: "Find a command…", keys: ["Mod+K", "Mod+Shift+P"] } },
    {
      "view.fit": { label: "Fit graph", keys: ["Home", "Mod+0"], search: "zoom all" },
      "view.fit-selection": { label: "Fit selection", keys: ["F"], search: "zoom focus" },
      "view.zoom-in": { label: "Zoom in", keys: ["Mod+="] },
      "view.zoom-out": { label: "Zoom out", keys: ["Mod+-"] },
      "view.minimap": { label: "Show or hide the minimap" },
    },
    {
      "view.play": { label: "Play view", keys: ["Mod+Enter"], search: "present controls" },
      "view.variations": { label: "Variations…", keys: ["Shift+V"], search: "random mutate seeds" },
      "view.picture": { label: "Back to the picture", keys: ["Shift+Escape"], search: "end probe" },
    },
    {
      "view.palette": { label: "Palette", keys: ["Mod+B"], search: "show hide" },
      "view.drawer": { label: "Drawer", keys: ["Mod+J"], search: "show hide" },
      "view.scribble": { label: "Scribble", keys: ["Mod+1"], search: "code qbl" },
      "view.opencl": { label: "OpenCL", keys: ["Mod+2"], search: "code kernel" },
      "view.profile": { label: "Profile", keys: ["Mod+3"], search: "times speed" },
      "view.problems": { label: "Problems", keys: ["Mod+4"], search: "errors warnings" },
      "view.printed": { label: "Kernel output", keys: ["Mod+5"], search: "printf console log" },
      "view.editor": { label: "Code editor", keys: ["Mod+6"] },
    },
    {
      "view.theme-system": { label: "Theme: as the system" },
      "view.theme-dark": { label: "Theme: dark" },
      "view.theme-light": { label: "Theme: light" },
    },
  ],
  Run: [
    {
      "run.live": { label: "Live", keys: ["Mod+L"], search: "paused resume updates" },
      "run.again": { label: "Run now", keys: ["F5"], search: "refresh retry" },
      "run.stop": { label: "Stop", keys: ["Mod+."], search: "cancel abort", commitsTyping: true },
    },
    {
      "time.play": { label: "Play or pause time", keys: ["P"], search: "animate" },
      "time.step": { label: "Next frame", keys: ["."], search: "step" },
      "time.step-back": { label: "Previous frame", keys: [","] },
      "time.reset": { label: "Back to the start", keys: ["Shift+P"], search: "reset rewind" },
    },
    {
      "run.diagnose": { label: "Why is it black?", search: "empty blank nan debug" },
      "run.explain-cost": { label: "Explain cost", search: "slow profile" },
      "run.tune": { label: "Tune", search: "faster work group lanes" },
      "run.pin-profile": { label: "Pin the profile", search: "before after compare" },
      "run.export-trace": { label: "Export trace…", search: "timeline perfetto" },
      "run.devices": { label: "Devices and comparison…", search: "gpu cpu limits extensions" },
    },
  ],
  Help: [
    {
      "help.manual": { label: "Manual", keys: ["F1"], commitsTyping: true, search: "help documentation" },
      "help.tutorial": { label: "Tutorial", search: "help first picture learn start" },
      "help.node": { label: "Read about this node", keys: ["Shift+F1"], search: "help manual" },
    },
    {
      "help.tour": { label: "Take the tour", search: "welcome verse stanza poem" },
      "help.shortcuts": { label: "Keyboard shortcuts", keys: ["Mod+/"], search: "keys" },
    },
  ],
} as const satisfies Record<MenuName, readonly Record<string, CommandSpec>[]>;

export type MenuName = (typeof MENUS)[number];

type KeysOf<Section> = Section extends unknown ? keyof Section : never;
export type CommandId = KeysOf<(typeof TABLE)[MenuName][number]>;

export interface Command extends CommandSpec {
  id: CommandId;
  menu: MenuName;
}

/** A menu's commands, in sections. */
export function menuSections(menu: MenuName): Command[][] {
  return TABLE[menu].map((section: Record<string, CommandSpec>) =>
    Object.entries(section).map(([id, spec]) => ({ ...spec, id: id as CommandId, menu })),
  );
}

/** The one table behind native menus, shortcuts and the command palette. */
export const COMMANDS = Object.fromEntries(
  MENUS.flatMap(menuSections)
    .flat()
    .map((command) => [command.id, command]),
) as Record<CommandId, Command>;

/** A command's first shortcut, in Electron's spelling. */
export function acceleratorOf(command: Command): string | undefined {
  return command.keys?.[0]?.replace("Mod", "CmdOrCtrl").replace("Arrow", "");
}
