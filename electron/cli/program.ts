import { Command, Option } from "commander";
import { version } from "../../package.json";
import {
  addAssignment,
  addName,
  addServer,
  parseDepth,
  parseDimensions,
  parseFrames,
  parseQuality,
  parseSeconds,
  parseSize,
} from "./options";

const REMOTE = "--remote <HOST:PORT>";

const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;

function addRun(program: Command): void {
  program
    .command("run")
    .description("run a graph, an exported plan or a scribble, and print each poem's time")
    .argument("<file>", "a .qgraph, a PNG that carries one, a .run.json, a .qbl or a .cl")
    .option("-o, --output <file>", "write the picture: .png .jpg .webp .gif .mp4 .webm")
    .option("--size <WxH>", "the picture's size in pixels", parseSize)
    .option("--quality <1-100>", "for JPEG and WebP (default: 92)", parseQuality)
    .option(
      "--device <device>",
      'an index or part of a name from "quibble devices", or "all"; repeat it to share the work',
      addName,
    )
    .option(REMOTE, "use the devices of a pocld server; may be repeated", addServer)
    .option("--timeout <seconds>", "give up after this long", parseSeconds)
    .option("--json", "print one object with profile, values and buffers")
    .option("--trace <file>", "write the timeline as a Chrome trace, which Perfetto opens")
    .optionsGroup("For graphs and plans:")
    .option("--set <control=value>", "set a control; may be repeated", addAssignment)
    .option("--frames <A..B>", "the frames to render, both ends included", parseFrames)
    .option("--resume", "skip numbered frames that are already written")
    .option("--depth <8|16>", "bits a channel, for PNG (default: 8)", parseDepth)
    .option("--no-graph", "leave the graph out of the PNG")
    .optionsGroup("For scribbles:")
    .option("--poem <name>", "the poem to run; repeat it to run several on the same buffers", addName)
    .option("--global <N[,N[,N]]>", "work items (default: from --size, or the first array)", parseDimensions)
    .option("--local <N[,N[,N]]>", "work items in each group", parseDimensions)
    .option("--arg <name=JSON>", "an argument, or name=@file.json; may be repeated", addAssignment)
    .addHelpText(
      "after",
      examples(
        "quibble run flame.qgraph --size 3840x2160 -o wallpaper.png",
        'quibble run effect.qgraph --set photo=cat.jpg --set "Tint=#ff8800" -o cat.webp',
        "quibble run loop.qgraph --frames 0..119 -o loop.mp4",
        "quibble run loop.qgraph --device gpu --device cpu -o loop.mp4",
        'quibble run loop.qgraph --remote studio:10998 --resume -o "frames/####.png"',
        "quibble run shader.qbl --size 1920x1080 -o shader.png",
        "quibble run scale.qbl --poem scale --arg 'data=[1,2,3]' --arg factor=2 --json",
      ),
    )
    .action(async (file, options) => (await import("./commands/run")).run(file, options));
}

/** Each command's code loads only when it is called, so that `compile` starts fast and loads no driver. */
export function createProgram(): Command {
  const program = new Command("quibble")
    .description("Make GPU programs by wiring nodes. With no command, opens the app.")
    .usage("[file...] | <command> [options]")
    .version(version)
    .exitOverride()
    .showHelpAfterError("Add --help to see how to call it.")
    .helpCommand(true)
    .argument("[file...]", "what to open in the app")
    .enablePositionalOptions()
    .option(REMOTE, "add a pocld server to the app's devices", addServer)
    .addHelpText(
      "after",
      examples(
        "quibble flame.qgraph",
        "quibble run flame.qgraph --size 3840x2160 -o wallpaper.png",
        "quibble compile shader.qbl -o shader.cl",
        "quibble export flame.qgraph -o kernels",
      ),
    );
  program.hook("preSubcommand", (_, command) => {
    if (program.opts().remote) program.error(`error: --remote goes after "${command.name()}".`);
  });
  program.action(async (files, { remote }) => {
    if (remote) await (await import("../host/devices/server-file")).rememberServers(remote);
    const commands = program.commands.map((command) => command.name());
    await (await import("./commands/open")).open(files, commands);
  });

  addRun(program);
  program
    .command("compile")
    .description("turn a scribble into OpenCL C; needs no driver")
    .argument("<file>", "a .qbl")
    .option("-o, --output <file>", "write there, not to standard output")
    .addHelpText("after", examples("quibble compile shader.qbl -o shader.cl"))
    .action(async (file, options) => (await import("./commands/compile")).compileFile(file, options));
  program
    .command("export")
    .description("write a graph as .qbl, .cl and .run.json; needs no driver")
    .argument("<file>", "a .qgraph, or a PNG that carries one")
    .requiredOption("-o, --output <folder>", "where to write them")
    .option("--flatten", "expand what the original Quibble compiler cannot, so that it reads the .qbl")
    .addOption(new Option("--host <language>", "also write a program that runs the plan").choices(["c"]))
    .addHelpText(
      "after",
      examples("quibble export flame.qgraph -o kernels", "quibble export flame.qgraph --host c -o kernels"),
    )
    .action(async (file, options) => (await import("./commands/export")).exportGraph(file, options));
  program
    .command("import")
    .description("turn a scribble or OpenCL C into a graph; needs no driver")
    .argument("<file>", "a .qbl or a .cl")
    .requiredOption("-o, --output <file>", "the .qgraph to write")
    .addHelpText("after", examples("quibble import shader.qbl -o shader.qgraph"))
    .action(async (file, options) => (await import("./commands/import")).importFile(file, options));
  program
    .command("devices")
    .description("list the OpenCL platforms and devices")
    .option("--json", "print them as JSON")
    .option(REMOTE, "also list the devices of a pocld server; may be repeated", addServer)
    .addHelpText(
      "after",
      examples(
        "quibble devices",
        "quibble devices --remote studio:10998",
        "quibble run flame.qgraph --device 1",
      ),
    )
    .action(async (options) => (await import("./commands/devices")).listDevices(options));
  return program;
}
