import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DOCUMENT_LIMITS } from "#shared/graph/file/limits";
import type { SocketSpec } from "#shared/graph/schema";
import { temporaryFolder } from "../host/testing/temporary-folder";
import { suiteCommandLine } from "./testing/command-line";
import {
  blankPng,
  doublingDistortions,
  endless,
  graph,
  groupsInEachOther,
  type Maker,
  namedPipe,
  nestedFrames,
  nestedGroups,
  pngOfEmptyChunks,
  pngWithGraphOf,
  readerOf,
  sparse,
  text,
  times,
  withNodes,
} from "./testing/past-limits";

const quibble = suiteCommandLine();

/** Processor time, which a busy machine does not stretch. The picture decoder alone maps a gigabyte that it never touches. */
const CAPS = ["--cpu=20", `--data=${2 ** 31}`, "--core=0"];
const NODE_OPTIONS = "--max-old-space-size=512";

/** `FILE` is the input, and `READER` a graph that reads it as a photo or a table. */
type Case = [what: string, name: string, make: Maker, command: string, message: string];

const EXPORT = "export FILE -o out";
const READ = "export READER -o out";
const COMPILE = "compile FILE";
const IMPORT = "import FILE -o out";
const GIGABYTES = sparse(8e9);

const readers = [
  ["a.qgraph", EXPORT],
  ["a.png", EXPORT],
  ["a.qbl", COMPILE],
  ["a.cl", IMPORT],
  ["a.json", "run FILE"],
  ["photo.png", READ],
  ["a.csv", READ],
] as const;

const withValue = (value: number[]) => withNodes({ note: ["@note", undefined, { value }] });
const sockets = (count: number) =>
  times(count, (index): SocketSpec => ({ key: `k${index}`, label: "", type: "number" }));
const poem = (body: string) => `__poem p(__global int *out){ ${body} }`;
const doubling = (make: (level: number) => string) => times(40, (level) => make(level + 1)).join("\n");

const CASES: Case[] = [
  ...readers.flatMap(([name, command]): Case[] => [
    [`/dev/zero as ${name}`, name, endless, command, "it is not a file"],
    [`a named pipe as ${name}`, name, namedPipe, command, "it is not a file"],
  ]),
  ["8 GB of graph", "a.qgraph", GIGABYTES, EXPORT, "the limit is 96 MB"],
  ["8 GB of scribble", "a.qbl", GIGABYTES, COMPILE, "the limit is 96 MB"],
  ["8 GB of table", "a.csv", GIGABYTES, READ, "the limit is 256 MB"],
  ["8 GB of no picture", "photo.png", GIGABYTES, READ, "is not a PNG"],

  [
    "too many characters",
    "a.qgraph",
    text(() => " ".repeat(DOCUMENT_LIMITS.fileLength + 1)),
    EXPORT,
    "32,000,000 characters",
  ],
  [
    "too many values",
    "a.qgraph",
    text(() => `[${`[${"0,".repeat(9999)}0],`.repeat(1500)}]`),
    EXPORT,
    "2,000,000 values",
  ],
  ["brackets without end", "a.qgraph", text(() => "[".repeat(30e6)), EXPORT, "nested too deeply"],
  ["a long list", "a.qgraph", graph(() => withValue(times(20_001, () => 0))), EXPORT, "20,000 entries"],
  [
    "too many nodes",
    "a.qgraph",
    graph(() => withNodes(Object.fromEntries(times(20_000, (index) => [`n${index}`, ["@note"]])))),
    EXPORT,
    "20,000 entries",
  ],
  ["frames too deep", "a.qgraph", graph(nestedFrames), EXPORT, "past the limit of 32"],
  ["groups too deep", "a.qgraph", graph(() => nestedGroups(5000, 1)), EXPORT, "more than 32 deep"],
  ["groups that multiply", "a.qgraph", graph(() => nestedGroups(30, 10)), EXPORT, "100,000 nodes"],
  ["groups in each other", "a.qgraph", graph(() => groupsInEachOther(20)), EXPORT, "100,000 nodes"],
  [
    "groups wired in a ring",
    "a.qgraph",
    graph(() => {
      const document = nestedGroups(0, 0);
      document.nodes.top!.wires = { v: { node: "top", socket: "v" } };
      return document;
    }),
    EXPORT,
    "100,000 nodes",
  ],
  ["distortions that multiply", "a.qgraph", graph(() => doublingDistortions(40)), EXPORT, "100,000 nodes"],
  [
    "too many carried values",
    "a.qgraph",
    graph(() => withNodes({ r: ["repeat", "poem", {}, { sockets: sockets(257) }] })),
    EXPORT,
    "limit of 256",
  ],
  [
    "too many slots",
    "a.qgraph",
    graph(() => withNodes({ r: ["repeat", "poem", {}, { slots: times(65, String) }] })),
    EXPORT,
    "limit of 64",
  ],
  [
    "too wide a picture",
    "a.qgraph",
    graph(() => withNodes({}, { width: 65_537 })),
    EXPORT,
    "limit of 65,536",
  ],
  [
    "too many pixels",
    "a.qgraph",
    graph(() => withNodes({}, { width: 65_536, height: 65_536 })),
    "run FILE -o out.png",
    "500 megapixels",
  ],
  [
    "too many items",
    "a.qgraph",
    graph(() => withNodes({}, { width: 65_536, height: 65_536 })),
    EXPORT,
    "2,000,000,000",
  ],
  [
    "too many frames",
    "a.qgraph",
    graph(() => withNodes({}, { timeline: { frameCount: 1e9, framesPerSecond: 30 } })),
    EXPORT,
    "limit of 1,000,000",
  ],
  [
    "too long a formula",
    "a.qgraph",
    graph(() => withNodes({ formula: ["@formula", "poem", { formula: "x+".repeat(1e6) }] })),
    EXPORT,
    "2000 characters",
  ],

  ["a photo that unpacks to 4 GB", "photo.png", blankPng(32_768), READ, "268 megapixels"],
  ["a PNG whose graph unpacks to 200 MB", "a.png", pngWithGraphOf(2e8), EXPORT, "the limit is 96 MB"],
  ["a PNG of empty chunks", "a.png", pngOfEmptyChunks(2e6), EXPORT, "carries no graph"],

  [
    "too many columns",
    "a.csv",
    text(() => `a${",b".repeat(5000)}\n1${",1".repeat(5000)}\n`),
    READ,
    "4,096 columns",
  ],
  ["too long a row", "a.csv", text(() => `a,b\n1,2\n${"1".repeat(5e7)}`), READ, "too long"],
  ["too many rows", "a.csv", text(() => `a\n${"1\n".repeat(6e7)}`), READ, "50,000,000 rows"],
  [
    "short rows under a wide header",
    "a.csv",
    text(
      () =>
        `a${times(4000, (index) => `,b${index}`).join("")}\n${`1${",1".repeat(4000)}\n`.repeat(200)}${"1\n".repeat(5e6)}`,
    ),
    READ,
    "128,000,000 cells",
  ],

  ["too many tokens", "a.qbl", text(() => ";".repeat(31e6)), COMPILE, "3,000,000"],
  [
    "brackets too deep",
    "a.qbl",
    text(() => poem(`out[0] = ${"(".repeat(1e5)}1${")".repeat(1e5)};`)),
    COMPILE,
    "1,024",
  ],
  [
    "a file that includes itself",
    "a.qbl",
    text(() => '#include "a.qbl"\n#include "a.qbl"\n'),
    COMPILE,
    "200",
  ],
  [
    "macros that multiply",
    "a.qbl",
    text(
      () => `#define M0 1\n${doubling((n) => `#define M${n} M${n - 1}+M${n - 1}`)}\n${poem("out[0] = M40;")}`,
    ),
    COMPILE,
    "3,000,000",
  ],
  [
    "verses that multiply",
    "a.qbl",
    text(
      () =>
        `__verse v0(){}\n${doubling((n) => `__verse v${n}(){ @VCALL v${n - 1}(); @VCALL v${n - 1}(); }`)}\n${poem("@VCALL v40();")}`,
    ),
    IMPORT,
    "1,000,000",
  ],
  [
    "an import of too many nodes",
    "a.qbl",
    text(() => `__verse v(){}\n${poem("@VCALL v();\n".repeat(21_000))}`),
    IMPORT,
    "20,000 nodes",
  ],
];

/** Within the limits, but of shapes that once overflowed the stack or took minutes. */
const AWKWARD: [what: string, name: string, make: Maker, command: string][] = [
  ["a value passed through 20,000 groups", "a.qgraph", graph(() => nestedGroups(4, 12)), EXPORT],
  [
    "a file of 1,000 poems",
    "a.qbl",
    text(() => times(1000, (n) => poem("").replace(" p(", ` p${n}(`)).join("\n")),
    IMPORT,
  ],
];

async function runCapped(folder: string, words: string) {
  const running = quibble(folder, words, { NODE_OPTIONS });
  execFileSync("prlimit", [`--pid=${running.pid}`, ...CAPS]);
  // One that waits for ever uses no processor time.
  const timer = setTimeout(() => process.kill(-running.pid, "SIGKILL"), 150_000);
  return running.finally(() => clearTimeout(timer));
}

describe.runIf(process.platform === "linux")("under a cap on memory and time", () => {
  test.each(CASES)("%s is refused", async (_what, name, make, command, message) => {
    const folder = temporaryFolder();
    make(join(folder, name));
    const words = command.replace("FILE", name).replace("READER", () => readerOf(folder, name));
    const before = readdirSync(folder);
    const { status, stderr } = await runCapped(folder, words);
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(stderr.length).toBeLessThan(10_000);
    expect(readdirSync(folder)).toEqual(before);
  });

  test("a pipe from the shell is read, but not without end", () => {
    const program = `import { readBytes } from "./electron/host/documents/read-file";
      try { console.log(readBytes("/dev/stdin", 1e6).length) } catch ({ message }) { console.log(message) }`;
    const from = (source: string) =>
      String(
        execFileSync("sh", [
          "-c",
          `${source} | "$@"`,
          "sh",
          process.execPath,
          "--import=tsx",
          "--input-type=module",
          "-e",
          program,
        ]),
      );
    expect(from("head -c 300000 /dev/zero")).toBe("300000\n");
    expect(from("yes")).toContain("the limit is 1 MB");
  });

  test.each(AWKWARD)("%s is taken", async (_what, name, make, command) => {
    const folder = temporaryFolder();
    make(join(folder, name));
    expect(await runCapped(folder, command.replace("FILE", name))).toMatchObject({ status: 0, stderr: "" });
  });
});
