import { Expander } from "../expand/expander";
import { createFrame } from "../expand/frame";
import { Namer } from "../expand/namer";
import { Resolver } from "../expand/resolver";
import { LIMITS } from "../limits";
import { INDEX_SLOT, type Program } from "../parse/parse";
import type { Definition } from "../parse/syntax";
import type { Preprocessed } from "../preprocess/preprocess";
import type { Reporter } from "../reporter";
import { spell } from "../token";
import type { CompiledProgram } from "../types";
import { mayBeBuiltInFunction } from "../words";
import { writePlainC } from "./plain-c";
import { createSourceMap } from "./source-map";
import { Writer } from "./writer";

/** With more parameters than this, each gets a line of its own. */
const MAX_PARAMETERS_ON_A_LINE = 3;

function writePoem(poem: Definition, expander: Expander): void {
  const { writer, namer } = expander;
  const { name, token, parameters, attributes } = poem;
  const frame = createFrame(poem);
  writer.chain = undefined;
  if (writer.parts.length > 0) writer.put("\n");
  writer.docComment(poem);
  writer.startLine();
  namer.open();
  const index = namer.declare("_idx");
  frame.variables[INDEX_SLOT] = index;

  const head = `__kernel ${attributes.length > 0 ? `${spell(attributes)} ` : ""}void ${name}(`;
  // PoCL renames built-in functions with macros, which would rename the kernel too.
  const isShielded = mayBeBuiltInFunction(name);
  writer.put(
    isShielded
      ? `#pragma push_macro("${name}")\n#undef ${name}\n${head}\n#pragma pop_macro("${name}")`
      : head,
    token,
  );
  const isSpread = isShielded || parameters.length > MAX_PARAMETERS_ON_A_LINE;
  writer.level++;
  for (const parameter of parameters) {
    if (parameter.index > 0) writer.put(",", token);
    if (isSpread) writer.startLine();
    else if (parameter.index > 0) writer.put(" ");
    expander.declareParameter(parameter, frame, parameter.variable.token, frame);
  }
  if (isSpread) writer.put("\n");
  writer.put(parameters.length > 0 ? ") {" : "void) {", token);

  const declaration = writer.parts.length;
  writer.startLine();
  writer.put("int ", token);
  writer.name(index, token);
  writer.put(" = get_global_id(0);", token);
  namer.useFileScope("get_global_id");
  const declarationEnd = writer.parts.length;
  expander.writeFragment(poem.body, frame, token);
  if (!index.used) writer.parts.fill("", declaration, declarationEnd);
  writer.level--;
  writer.startLine();
  writer.put("}", poem.body.tokens[poem.body.to]);
  writer.settleNames(namer);
}

/** Writes the plain C as it stands, then each poem as a kernel, so that definitions see all of it. */
export function emit(source: Preprocessed, program: Program, reporter: Reporter): CompiledProgram {
  const writer = new Writer();
  writePlainC(source.all, program.definitions, writer);
  const poems = program.definitions.filter((definition) => definition.kind === "poem");
  if (poems.length > 0) {
    for (const name of source.undefineForPoems) writer.put(`\n#undef ${name}`);
    for (const name of source.extensions.toEnableAgain()) {
      writer.put(`\n#ifdef ${name}\n#pragma OPENCL EXTENSION ${name} : enable\n#endif`);
    }
  }

  let writtenNames: Set<string> | undefined;
  const isWritten = (name: string): boolean => {
    if (!writtenNames) {
      writtenNames = new Set(source.macroNames);
      for (const { kind, text } of source.all) if (kind === "name") writtenNames.add(text);
    }
    return writtenNames.has(name);
  };
  const resolver = new Resolver(program.fileNames, reporter);
  for (const poem of poems.filter(({ isBroken }) => !isBroken)) {
    writePoem(poem, new Expander(source, resolver, new Namer(isWritten), writer, reporter));
    if (writer.settledLength > LIMITS.outputLength) {
      reporter.limit("outputLength", poem.token, "the output is longer than # characters");
    }
  }
  writer.put("\n");
  if (writer.parts[0] === "\n") writer.parts[0] = "";
  const code = writer.parts.join("");
  return { code, kernels: program.kernels, sourceMap: createSourceMap(code, writer), files: source.files };
}
