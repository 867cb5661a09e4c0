const HEAD = /^__kernel void (\w+)\(([^()]*)\) \{$/m;
/** As a graph's poem declares its work group's memory. Only a kernel may. */
const LOCAL_ARRAY = /^ {4}(__local \w+) (\w+)\[[^\]\n]*\];$/gm;
/** Strings and comments are matched only so that they are passed over. */
const WORK_ITEM_CALL =
  /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[\s\S]*?\*\/|\b(get_global_(?:id|offset))\(([012])\)/g;

/**
 * Moves the body of a graph's kernel into a function that is not inlined, and keeps every line's number.
 *
 * PoCL optimises each kernel and generates its machine code three times, once for each way of calling it,
 * but a function that it calls only once. That function is given its work item's place, since PoCL inlines
 * whatever asks for that itself. It is not static: LLVM would then make it name the local arrays
 * themselves, which crashes PoCL.
 */
export function withBodyApart(code: string): string {
  const head = HEAD.exec(code);
  if (!head) return code;
  const [opening, kernel, parameters = ""] = head;
  const names = parameters.match(/\w+(?=\s*(,|$))/g) ?? [];
  const locals: string[] = [];
  /** What the kernel passes, by the function's parameter. */
  const passed = new Map<string, string>();
  const body = code
    .slice(head.index + opening.length)
    .replace(LOCAL_ARRAY, (line, type, name) => {
      locals.push(line);
      passed.set(`${type} *restrict ${name}`, name);
      return "";
    })
    .replace(WORK_ITEM_CALL, (text, callee, axis) => {
      if (!callee) return text;
      passed.set(`const size_t qb_${callee}_${axis}`, text);
      return `qb_${callee}_${axis}`;
    });
  if (passed.size === 0 || parameters === "void") return code;
  const inner = `qb_body_of_${kernel}`;
  return [
    code.slice(0, head.index),
    `__attribute__((noinline)) void ${inner}(${[...passed.keys(), parameters].join(", ")}) {${body}\n`,
    [opening, ...locals, `    ${inner}(${[...passed.values(), ...names].join(", ")});`, "}\n"].join("\n"),
  ].join("");
}
