import type { SocketType, Value } from "../graph/schema";
import { labelFromName, type SocketTag, splitList } from "./doc-comment";
import { toSrgb } from "./srgb";
import type { Binding, Socket } from "./types";

const NUMBER = /(?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/gi;

const numbersIn = (text: string): number[] => (text.match(NUMBER) ?? []).map(Number);

function hexColor(text: string): number[] {
  const digits = text.slice(1).padEnd(8, "f");
  return [0, 2, 4, 6].map((start) => Number.parseInt(digits.slice(start, start + 2), 16) / 255);
}

/** The `default` option: numbers, with colours as `#rrggbb` or `#rrggbbaa`. */
function optionDefault(text: string): Value {
  const numbers = text
    .split(/[\s,]+/)
    .flatMap((word) => (word.startsWith("#") ? hexColor(word) : Number(word)));
  return numbers.length === 1 ? (numbers[0] as number) : numbers;
}

/** A keyword's default, where it is a literal. Colours in code are linear light. */
function keywordDefault(text: string, type: SocketType): Value | undefined {
  if (type === "toggle") return !/^(0|false)$/.test(text.trim());
  const numbers = numbersIn(text);
  if (type === "color") return numbers.map((channel, index) => (index < 3 ? toSrgb(channel) : channel));
  return numbers.length === 1 ? numbers[0] : numbers;
}

/** The socket for a parameter or a shared variable, as its doc tag describes it. */
export function socketFor(binding: Binding, type: SocketType, tag?: SocketTag, defaultText?: string): Socket {
  const { options } = binding;
  const has = (option: string): boolean => Object.hasOwn(options, option);
  const [min, max] = (options.range ?? "").split("..").flatMap(numbersIn);
  const fromKeyword = defaultText === undefined ? undefined : keywordDefault(defaultText, type);
  const socket: Socket = {
    key: binding.key,
    label: options.label ?? labelFromName(binding.key),
    type,
    help: tag?.help || undefined,
    default: options.default === undefined ? fromKeyword : optionDefault(options.default),
    min,
    max,
    logarithmic: has("log"),
    options: has("menu") ? splitList(options.menu) : undefined,
    seed: has("seed"),
    implicit: options.implicit,
    whole: binding.buffer,
    wireOnly: binding.buffer || has("wire"),
    host: ["host", "menu", "each"].some(has) || type === "ramp" || type === "curve",
    inner: binding.role === "lends" || binding.role === "takes",
    perSlot: has("each"),
  };
  const entries = Object.entries(socket).filter(([, value]) => value !== undefined && value !== false);
  return Object.fromEntries(entries) as unknown as Socket;
}
