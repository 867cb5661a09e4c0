/** What the compiler refuses to go past. docs/language.md states these for users. */
export const LIMITS = {
  /** UTF-16 code units read, over all files. */
  sourceLength: 32_000_000,
  /** Tokens read, over all files. */
  sourceTokens: 3_000_000,
  /** Tokens that macros may handle, arguments and intermediate results included. */
  macroTokens: 3_000_000,
  includeDepth: 200,
  includes: 20_000,
  /** Brackets, statements, conditionals, macro arguments or calls inside one another. */
  nesting: 1_024,
  /** Calls after expansion, over all poems. */
  calls: 1_000_000,
  /** Tokens after expansion, over all poems. Long tokens and comments count as several. */
  outputTokens: 8_000_000,
  outputLength: 200_000_000,
  /** Scopes searched for names, which only grows large when size and depth are both extreme. */
  lookupSteps: 40_000_000,
  errors: 50,
} as const;
