/** A program for one rule of the language, and what its poem `run` leaves in `out`, which starts as zeros. */
export interface RuleProgram {
  rule: string;
  text: string;
  out: number[];
}

function program(rule: string, out: number[], definitions: string, body: string, after = ""): RuleProgram {
  return { rule, out, text: `${definitions}\n__poem run(__global int *out){\n${body}\n}\n${after}` };
}

const PUT = "__verse put(int slot, int value){ out[slot] = value; }";
const THRICE = "__stanza thrice(){ for (int _i = 0; _i < 3; _i++) __split_stanza(); }";
const PIXELS = "typedef struct { uchar red, green, blue, alpha; } quibble_color_rgba8888;";

const BINDING = [
  program(
    "arguments run once, left to right, keywords in the order written",
    [1, 3, 2, 3],
    "__verse v(int a | int b = 0; int c = 0;){ out[0] = a; out[1] = b; out[2] = c + 0 * a; }",
    "int n = 0; @VCALL v(++n | c = ++n; b = ++n); out[3] = n;",
  ),
  program(
    "an argument may use its own parameter's name",
    [6, 5],
    "__verse v(int x){ out[0] = x; }",
    "int x = 5; @VCALL v(x + 1); out[1] = x;",
  ),
  program(
    "a name in parentheses is copied",
    [1],
    "__verse v(int x){ x = 9; }",
    "int x = 1; @VCALL v((x)); out[0] = x;",
  ),
  program(
    "an alias keeps the caller's type",
    [5],
    "__verse v(int x){ out[0] = x * 2; }",
    "float x = 2.5f; @VCALL v(x);",
  ),
  program(
    "a copy takes the declared type",
    [4],
    "__verse v(int y){ out[0] = y * 2; }",
    "float x = 2.5f; @VCALL v(x);",
  ),
  program(
    "a keyword or default spelled like its parameter is an alias",
    [3, 12],
    "__verse v(| int a = a; int b = 0;){ a++; b += 10; }",
    "int a = 2, b = 2; @VCALL v(| b = b); out[0] = a; out[1] = b;",
  ),
  program(
    "a default's other names are free, later parameters' included",
    [107],
    "__verse v(| int a = b + gain; int b = 1;){ out[0] = a * b; }",
    "int b = 100, gain = 7; @VCALL v();",
  ),
  program(
    "an argument may use an earlier parameter that the caller does not know",
    [4, 14, 28],
    "__verse v(int a, int b | int c = 0;){ out[0] = a; out[1] = b; out[2] = c; }",
    "@VCALL v(4, a + 10 | c = b * 2;);",
  ),
  program(
    "such an argument waits for the defaults before it",
    [21],
    "__verse v(| int a = 20; int b = 0;){ out[0] = b; }",
    "@VCALL v(b = a + 1);",
  ),
  program(
    "the caller's name comes before an earlier parameter's",
    [50],
    "__verse v(int a, int b){ out[0] = b; }",
    "int a = 50; @VCALL v(4, a);",
  ),
  program(
    "untyped parameters are assigned after all arguments are read",
    [2, 1, 1],
    "__verse v(a, b, int old){ out[2] = old; }",
    "int a = 1, b = 2; @VCALL v(b, a, a); out[0] = a; out[1] = b;",
  ),
  program(
    "a type before a bare name or a keyword is ignored",
    [8, 6],
    "typedef int count; __verse v(__global int *out, int n, int *p | int k = 0;){ n++; out[1] = *p + k; }",
    "int n = 7, m = 1; int *q = &m; @VCALL v(__global int *out, count n, count *q | float k = 5); out[0] = n;",
  ),
  program("a product is not a typed name", [12], PUT, "int p = 3, q = 4; @VCALL put(0, p *q);"),
  program(
    "an assignment can be an argument",
    [3, 3, 5],
    `${PUT} __verse one(int v){ out[2] = v; }`,
    "int i, j; @VCALL put(i = 0, j = 3); out[1] = j; @VCALL one(j = 5);",
  ),
  program(
    "array parameters become pointers",
    [7, 9, 4],
    "typedef int triple[3]; __verse v(int a[2], int m[2][3], triple t){ a[0] = 7; m[1][2] = 9; t[1] = 4; }",
    "int x[2], y[2][3]; triple z; @VCALL v(x, y, z); out[0] = x[0]; out[1] = y[1][2]; out[2] = z[1];",
  ),
  program(
    "vector literals, braces and commas in brackets are one argument",
    [3, 30, 6],
    "typedef struct { int x, y; } P; __verse v(int2 a, P p | int w[2] = {2, 4};){ out[0] = a.x + a.y; out[1] = p.x + p.y; out[2] = w[0] + w[1]; }",
    "@VCALL v((int2)(1, 2), (P){.x = 10, .y = 20});",
  ),
  program(
    "a bar before the closing parenthesis, and no final semicolons",
    [3],
    "__verse v(int a | int k = 2){ out[0] = a + k; }",
    "@VCALL v(1 |)",
  ),
  program(
    "pixels pass by name, written out, as a keyword and in an empty call",
    [23, 89, 23, 23],
    `${PIXELS} __verse size(quibble_pixels_rgba8888 p, int slot){ out[slot] = p_width * 10 + p_height; }
     __verse key(| quibble_pixels_rgba8888 k = q;){ out[2] = k_width * 10 + k_height; }
     __verse same(quibble_pixels_rgba8888 q){ out[3] = q_width * 10 + q_height; }`,
    `__global quibble_color_rgba8888 *q = 0; int q_color_type = 4, q_width = 2, q_height = 3;
     @VCALL size(q, 0); @VCALL size(q + 0, 4, 8, 9, 1); @VCALL key(); @VCALL same();`,
  ),
];

const NAMES = [
  program(
    "a caller's local does not hide a file-scope name from a verse",
    [5, 9, 3],
    "__constant int limit = 5; typedef int cell; __verse v(){ cell c = limit; out[0] = c; }",
    "int limit = 9, cell = 3; @VCALL v(); out[1] = limit; out[2] = cell;",
  ),
  program(
    "file scope comes before a plain lent name, but after an underscore one",
    [1, 20],
    "__constant int k = 1; __constant int _k = 2; __stanza s(){ int k = 10, _k = 20; }",
    "@SCALL s(){ out[0] = k; out[1] = _k; }",
  ),
  program(
    "a name followed by a parenthesis is never a variable",
    [4, 7],
    "int twice(int n){ return 2 * n; } __verse v(){ out[0] = twice(twice); }",
    "int twice = 2; @VCALL v(); int max = max(7, twice); out[1] = max;",
  ),
  program(
    "members, designators and swizzles are not looked up",
    [1, 2, 5],
    "typedef struct { int x; } P; __stanza s(){ int x = 2; P p = {.x = x}; int2 v = (int2)(5, 6); __split_stanza(); out[1] = (&p)->x; out[2] = v.x; }",
    "int x = 1; @SCALL s(){ out[0] = x; }",
  ),
  program(
    "the innermost stanza lends first",
    [2, 1],
    "__stanza a(){ int n = 1; } __stanza b(){ int n = 2; }",
    "@SCALL a(){ @SCALL b(){ out[0] = n; } out[1] = n; }",
  ),
  program(
    "a variable of an outer block beats an inner stanza's, unless it has an underscore",
    [7, 2],
    "__stanza s(){ int n = 1, _n = 2; }",
    "@SCALL s(){ int n = 7, _n = 8; @SCALL s(){ out[0] = n; out[1] = _n; } }",
  ),
  program(
    "only what is in scope at the split is lent",
    [40],
    "__stanza s(){ { int n = 1; } __split_stanza(); int n = 2; } __verse v(){ @SCALL s(){ out[0] = n; } }",
    "int n = 40; @VCALL v();",
  ),
  program(
    "a stanza passes on what is lent to its split, ranked as it is there",
    [3, 10, 2],
    `${THRICE} __stanza inner(){ int n = 1, _m = 2; } __stanza outer(){ int n = 10, _m = 20; @SCALL thrice(){ @SCALL inner(){ __split_stanza(); } } }`,
    "@SCALL outer(){ out[0] += _i; out[1] = n; out[2] = _m; }",
  ),
  program(
    "lent names come before free ones",
    [1],
    "__stanza s(){ int n = 1; } __verse v(){ @SCALL s(){ out[0] = n; } }",
    "int n = 9; @VCALL v();",
  ),
  program(
    "a free name is resolved afresh at each call, through any depth",
    [1, 2],
    "__verse leaf(int slot){ out[slot] = n; } __verse middle(int slot){ @VCALL leaf(slot); }",
    "int n = 1; @VCALL middle(0); { int n = 2; @VCALL middle(1); }",
  ),
  program(
    "a name used before its own declaration is free",
    [5, 6],
    "__verse v(){ out[0] = n; int n = 6; out[1] = n; }",
    "int n = 5; @VCALL v();",
  ),
  program(
    "a block supplies names to the stanza after the split",
    [3, 30],
    "__stanza s(){ int _k = 1; __split_stanza(); int first = term; _k = 10; __split_stanza(); out[0] = first; if (first) { out[1] = term; } }",
    "@SCALL s(){ int term = 3 * _k; // ends in a comment\n }",
  ),
  program(
    "a supplied name reaches a verse, and its neighbours hide nothing",
    [8, 1],
    "__verse take(){ out[0] = term; } __stanza s(){ __split_stanza(); @VCALL take(); out[1] = other; }",
    "int other = 1; @SCALL s(){ int other = 4, term = other * 2; }",
  ),
  program(
    "a block may redeclare a lent name",
    [0, 1, 2],
    THRICE,
    "@SCALL thrice(){ int slot = _i; int _i = 50; out[slot] = slot + _i - 50; }",
  ),
  program(
    "a stanza nests inside itself",
    [9, 9],
    THRICE,
    "@SCALL thrice(){ int outer = _i; @SCALL thrice(){ out[0] += _i; out[1] += outer; } }",
  ),
  program(
    "a poem may declare its own _idx",
    [0, 4],
    "__verse v(int s){ out[s] = _idx; }",
    "@VCALL v(0); int _idx = 4; @VCALL v(1);",
  ),
  program(
    "local types and enumerators are hygienic too",
    [8, 4, 1],
    "struct box { int a, b; }; enum { RED = 1 }; __verse v(){ out[0] = sizeof(struct box); out[2] = RED; }",
    "struct box { int a; }; enum { RED = 5 }; @VCALL v(); out[1] = sizeof(struct box) + RED - 5;",
  ),
  program(
    "a renamed variable avoids names in use",
    [1, 3],
    "__stanza s(){ int x = 2; __split_stanza(); }",
    "int x = 1, x_2 = 3; @SCALL s(){ out[0] = x; out[1] = x_2; }",
  ),
];

const JUMPS = [
  program(
    "a return in a block leaves the definition that wrote it",
    [1, 0, 7],
    `${THRICE} __verse v(){ @SCALL thrice(){ out[0]++; return; } out[1] = 1; }`,
    "@VCALL v(); out[2] = 7; @SCALL thrice(){ return; } out[1] = 2;",
  ),
  program(
    "a return in a stanza passes over its block",
    [0, 1],
    "__stanza s(){ return; }",
    "@SCALL s(){ out[0] = 1; } out[1] = 1;",
  ),
  program(
    "a verse that returns can still break its caller's loop",
    [2],
    "__verse v(){ if (i < 2) return; break; }",
    "int i; for (i = 0; i < 9; i++) @VCALL v(); out[0] = i;",
  ),
  program(
    "continue passes through a stanza's switch, and break does not",
    [0, 2],
    "__stanza s(){ switch (1) { case 1: __split_stanza(); out[0] = 9; } out[1]++; }",
    "for (int i = 0; i < 4; i++) @SCALL s(){ if (i % 2) continue; break; }",
  ),
  program(
    "labels are private to each expansion and each run of a block",
    [4, 2, 1],
    "__verse v(){ int n = 0; again: out[0]++; if (++n < 2) goto again; } __stanza s(){ __split_stanza(); __split_stanza(); }",
    "@VCALL v(); @VCALL v(); @SCALL s(){ goto skip; out[1] = 50; skip: out[1]++; } @SCALL s(){ goto again; } out[2] = 9; again: out[2]++;",
  ),
  program(
    "calls and splits are single statements",
    [2, 3, 0],
    `${PUT} __stanza when(int c){ if (c) __split_stanza(); else out[1] = 3; }`,
    "if (0) @VCALL put(0, 1); else @VCALL put(0, 2); if (1) @SCALL when(0){ out[2] = 1; out[2]++; } else out[2] = 5;",
  ),
];

const PREPROCESSING = [
  program(
    "names that a macro produces are looked up where it is used",
    [2, 1],
    "#define NEXT (n + 1)\n__stanza s(){ int n = 1; __split_stanza(); out[0] = NEXT; }",
    "int n = 0; @SCALL s(){ out[1] = NEXT; }",
  ),
  program(
    "a renamed variable can be pasted and quoted",
    [3, 2],
    "#define CAT(a, b) a##b\n#define BOTH(x) (sizeof(#x) + 0 * x)\n__stanza s(){ int ab = 3, n = 0; __split_stanza(); out[0] = CAT(a, b); out[1] = BOTH(n); }",
    "int ab = 0, n = 0; @SCALL s(){ ab += n; }",
  ),
  program(
    "a definition keeps the macros of its own place",
    [1, 2, 3],
    "#define N 1\n__verse a(){ out[0] = N; }\n#undef N\n#define N 2\n__verse b(){ out[1] = N; }\n#undef N",
    "int N = 3; @VCALL a(); @VCALL b(); out[2] = N;",
    "#define N 4",
  ),
  program(
    "later declarations and macros are visible",
    [42, 6, 1],
    "__verse v(){ cell c = later(BASE); out[0] = c; }",
    "int width = 3; @VCALL v(); out[1] = TWICE(width); out[2] = GONE;",
    "typedef int cell;\n#define BASE 40\n#define TWICE(x) (2 * (x))\n#define width 8\nint later(int n){ return n + 2; }\n#define GONE 1\n#undef GONE",
  ),
  program(
    "a macro defined in an unused body exists from there on",
    [5],
    "__verse unused(){\n#define K 5\n}\nint k(void){ return K; }",
    "out[0] = k();",
  ),
  program(
    "macros can make definitions, calls and splits",
    [1, 2, 2],
    "#define SETTER(name, slot) __verse set_##name(int v){ out[slot] = v; }\n#define SET(name, ...) @VCALL set_##name(__VA_ARGS__)\n#define YIELD __split_stanza()\nSETTER(a, 0) SETTER(b, 1)\n__stanza s(){ YIELD; YIELD; }",
    "SET(a, 1);\n#ifdef NEVER\nSET(a, 9);\n#endif\nSET(b, 2); @SCALL s(){ out[2]++; }",
  ),
  program(
    "a macro can return, and can declare",
    [0, 5, 1],
    "#define BAIL(c) do { if (c) return; } while (0)\n#define LET(x, v) int x = v\n__verse v(){ BAIL(1); out[0] = 1; } __stanza s(){ LET(n, 5); __split_stanza(); out[1] = n; }",
    "LET(n, 1); @VCALL v(); @SCALL s(){ out[2] = n; }",
  ),
  program(
    "a macro that names itself expands once",
    [7],
    "int f(int n){ return n; }\n#define f(x) (f(x) + n)\n__stanza s(){ int n = 3; __split_stanza(); out[0] = f(4); }",
    "int n = 0; @SCALL s(){ n++; }",
  ),
  program(
    "a branch that only the driver takes is expanded too",
    [5, 1, 0],
    "__stanza s(){\n#ifdef __clang__\nint n = 5;\n#else\nfloat n = 6;\n#endif\n__split_stanza();\n#ifdef __clang__\nout[0] = n; return;\n#endif\nout[2] = 1; }",
    "int n = 1; @SCALL s(){ out[1] = n; }",
  ),
  program(
    "a variable that only the driver sees hides nothing from a block",
    [1, 8],
    "__stanza s(){\n#ifdef __clang__\nint n = 5;\n#endif\n__split_stanza(); }\n__verse v(){\n#ifdef __clang__\nint n = 8;\n#endif\nout[1] = n; }",
    "int n = 1; @SCALL s(){ out[0] = n; } @VCALL v();",
  ),
  program(
    "conditionals may split a statement, a list or a pair of braces",
    [3, 2],
    "__verse v(int a\n#ifdef NEVER\n, int b\n#endif\n){ out[0] = a\n#ifdef __clang__\n+ 1\n#endif\n;\n#ifdef __clang__\nif (a) {\n#else\nif (!a) {\n#endif\nout[1] = a; } }",
    "@VCALL v(2);",
  ),
  program(
    "skipped regions may hold anything",
    [1],
    "#if 0\n__poem run(){ it's @broken\n#endif\n#ifdef NEVER\n) don't {\n#endif",
    '#ifdef NEVER\n} int local; "\n#endif\nout[0] = 1;',
  ),
  program("__LINE__ is the scribble's line", [4], "\n", "out[0] = __LINE__;"),
  program(
    "a statement expression has its own scope",
    [7],
    `#define BIGGER(a, b) ({ int x = (a); int y = (b); x > y ? x : y; })\n${PUT}`,
    "int value = 7; @VCALL put(0, BIGGER(value, 2));",
  ),
  program(
    "extensions tie, drop and switch",
    [4, 0, 1],
    `#pragma OpenCL EXTENSION acme : begin 120
typedef struct { int n; } acme_box;
int acme_open(acme_box b){ return b.n; }
#pragma OPENCL EXTENSION acme : end
#pragma OPENCL EXTENSION future : begin 9.9
not C at all
#pragma OPENCL EXTENSION future : end
int unrelated(int acme_box){ return acme_box; }
#pragma OPENCL EXTENSION acme : enable
__verse v(){ acme_box b = {4}; out[0] = acme_open(b); }
#pragma OPENCL EXTENSION all : disable`,
    "@VCALL v();\n#ifdef future\nout[1] = 1;\n#endif\nout[2] = acme;",
  ),
  program(
    "a body that opens with a commented brace is empty only if nothing closes it",
    [1, 2],
    "__verse a(){// later}\nint one(void){ return 1; }\n__verse b(){// see {a}\n out[1] = 2; }",
    "@VCALL a(); @VCALL b(); out[0] = one();",
  ),
  program(
    "calls nest deeper than the driver's braces can",
    [300],
    Array.from(
      { length: 300 },
      (_, i) => `__verse v${i}(int n){ ${i < 299 ? `@VCALL v${i + 1}(n + 1);` : "out[0] = n;"} }`,
    ).join("\n"),
    "@VCALL v0(1);",
  ),
];

export const RULE_PROGRAMS: RuleProgram[] = [...BINDING, ...NAMES, ...JUMPS, ...PREPROCESSING];
