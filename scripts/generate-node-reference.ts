// Writes docs/nodes.md from the built-in nodes' help.
import { writeFileSync } from "node:fs";
import { library } from "../electron/host/pipeline/testing/graphs";
import { nodeReference } from "./node-reference";

writeFileSync(new URL("../docs/nodes.md", import.meta.url), nodeReference(library));
