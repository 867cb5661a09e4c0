import * as fc from "fast-check";

const WORD = /"[^"\n]*"|[\w@#]+|\s+|./g;

const INSERTIONS = [
  ..."( ) { } [ ] ; , | = * : ? . ## # \" ' /* */ // \\ @ \0 é 0 x _x out".split(" "),
  ..."@VCALL @SCALL @include __verse __stanza __poem __split_stanza(); return; break; goto if else for do case".split(
    " ",
  ),
  ..."struct enum typedef local kernel __attribute__ _Pragma( ({ }) {//} quibble_pixels_rgb888 __VA_ARGS__ defined".split(
    " ",
  ),
  ..."#if |#ifdef X|#ifndef X|#elif X|#else|#endif|#define X |#define F(x) |#undef X|#pragma "
    .split("|")
    .map((line) => `\n${line}`),
  "\n#ifdef X\n} int x; return\n#endif\n",
  "\n#ifdef X\n#else\n",
  "\n#endif\n",
  '\n#include "main.qbl"\n',
  "\n",
];

const edit = fc.record({
  kind: fc.constantFrom("delete", "insert", "replace", "copy", "cut"),
  at: fc.noBias(fc.nat(100_000)),
  other: fc.noBias(fc.nat(100_000)),
  insertion: fc.noBias(fc.constantFrom(...INSERTIONS)),
});

/** Each of `sources` with a few words deleted, added, replaced or copied from elsewhere in it. */
export function mutationsOf(sources: readonly string[]): fc.Arbitrary<string> {
  return fc
    .tuple(fc.noBias(fc.constantFrom(...sources)), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([source, edits]) => {
      const words: string[] = source.match(WORD) ?? [];
      for (const { kind, at, other, insertion } of edits) {
        const index = at % (words.length + 1);
        const from = other % (words.length + 1);
        if (kind === "delete" || kind === "cut") words.splice(index, kind === "cut" ? other % 20 : 1);
        else if (kind === "copy") words.splice(index, 0, ...words.slice(from, from + (at % 20) + 1));
        else words.splice(index, kind === "replace" ? 1 : 0, ` ${insertion} `);
      }
      return words.join("");
    });
}
