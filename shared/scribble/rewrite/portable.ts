import { splitParameters } from "../parameter-list";
import { closingIndex, type Token } from "../token";
import type { CompileOptions, OutlineParameter, SourceFile } from "../types";
import { definitionKind } from "../words";
import {
  applyChanges,
  type Change,
  callsIn,
  indentAt,
  itemsOf,
  printCall,
  textOf,
  tokensOf,
  type WrittenCall,
} from "./written";

/** Puts each included file's text in the place of its first include. */
function inlineIncludes(
  file: SourceFile,
  resolveInclude: CompileOptions["resolveInclude"],
  seen = new Set([file.path]),
): string {
  const changes = itemsOf(file.text).flatMap(({ kind, names: [path = ""], location }): Change[] => {
    const included = kind === "include" ? resolveInclude(path, file.path) : undefined;
    if (!included) return [];
    const isNew = !seen.has(included.path);
    seen.add(included.path);
    return [{ ...location, text: isNew ? inlineIncludes(included, resolveInclude, seen).trim() : "" }];
  });
  return applyChanges(file.text, changes);
}

/** Gives the last keyword of each definition the semicolon that it may lack. */
function endKeywords(text: string): string {
  const tokens = tokensOf(text);
  const changes = tokens.flatMap((token, at): Change[] => {
    if (!definitionKind(token.text) || tokens[at + 2]?.text !== "(") return [];
    const close = closingIndex(tokens, at + 2);
    const last = splitParameters(tokens, at + 2, close).at(-1);
    const { end } = tokens[close - 1] as Token;
    return last?.isKeyword && last.to === close ? [{ start: end, end, text: ";" }] : [];
  });
  return applyChanges(text, changes);
}

/** The original compiler cuts an argument at each comma and bar, and drops what comes before a space or a star. */
export const isPlainArgument = (text: string): boolean => !/[\s*,|=]/.test(text);

/** Whether no argument changes a variable, so that the order in which they are worked out cannot matter. */
export function hasNoEffects({ positionals, keywords }: WrittenCall): boolean {
  return [...positionals, ...keywords.map(({ value }) => value)].every(
    (tokens) =>
      !tokens.some(
        ({ text, kind }, at) =>
          /^(\+\+|--|([-+*/%&|^]|<<|>>)?=)$/.test(text) || (kind === "name" && tokens[at + 1]?.text === "("),
      ),
  );
}

/** A parameter's type, if a variable outside the call can have it too. */
function typeOf(
  text: string,
  { name, baseType, arrayLength, location }: OutlineParameter,
): string | undefined {
  const declaration = text.slice(location.start, location.end);
  const isOrdinary =
    baseType && arrayLength === undefined && !/^(quibble_pixels|image|sampler)/.test(baseType);
  return isOrdinary && declaration.endsWith(name) ? declaration.slice(0, -name.length) : undefined;
}

/** A call written anew, after a variable for each positional that is not plain. */
function rewriteCall(text: string, call: WrittenCall, freshName: (wanted: string) => string): Change {
  const indent = indentAt(text, call.start);
  const parameters = call.callee?.parameters.filter(({ defaultText }) => defaultText === undefined) ?? [];
  const mayDeclare =
    /^[{;}]$/.test(call.before?.text ?? "") &&
    parameters.length === call.positionals.length &&
    hasNoEffects(call);
  let declarations = "";
  const positionals = call.positionals.map((tokens, index) => {
    const [written, parameter] = [textOf(tokens), parameters[index]];
    const type = mayDeclare && parameter && !isPlainArgument(written) ? typeOf(text, parameter) : undefined;
    // Such a name may mean the parameter itself.
    const namesEarlier = parameters
      .slice(0, index)
      .some(({ name }) => tokens.some((token) => token.text === name));
    if (!type || namesEarlier || tokens[0]?.text === "{") return written;
    const name = freshName(`${call.name}_${parameter?.name}`);
    declarations += `${type}${name} = ${written};\n${indent}`;
    return name;
  });
  const keywords = call.keywords.map(({ name, value }) => [name, textOf(value)] as const);
  const column = call.start - text.lastIndexOf("\n", call.start) - 1;
  return { ...call, text: declarations + printCall(call, positionals, keywords, column) };
}

/**
 * The same program in one file, written as the original compiler needs it: arguments are plain names,
 * and every keyword ends in a semicolon. Long calls are wrapped.
 */
export function portableScribble(file: SourceFile, resolveInclude: CompileOptions["resolveInclude"]): string {
  const text = endKeywords(inlineIncludes(file, resolveInclude));
  const taken = new Set(text.match(/\w+/g));
  const freshName = (wanted: string): string => {
    let name = wanted;
    for (let count = 2; taken.has(name); count++) name = `${wanted}_${count}`;
    taken.add(name);
    return name;
  };
  const changes = callsIn(text)
    .filter(({ isSimple, positionals, keywords }) => isSimple && positionals.length + keywords.length > 0)
    .map((call) => rewriteCall(text, call, freshName));
  return applyChanges(text, changes);
}
