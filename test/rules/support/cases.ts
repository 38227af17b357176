import { describe, expect, test } from '@jest/globals';
import { compileSnippet, edited, printedFor, type Snippet } from './snippet.js';

/** In the source and its files, `«a→b»` reads `a` in the failing input, and `b` in the nearest passing one. */
export type Case = readonly [input: string | Snippet, says: string, marked?: string];

const CHOICE = /«([^]*?)→([^]*?)»/g;

export function formsOf(input: Case[0]): { wrong: Snippet; right: Snippet } {
  const snippet = typeof input === 'string' ? { source: input } : input;
  const choose = (group: string) => edited(snippet, (text) => text.replace(CHOICE, group));
  return { wrong: choose('$1'), right: choose('$2') };
}

/** Each mistake gives one diagnostic and no other. `says` is in its message or its hint. */
export function ruleCases(code: string, cases: readonly Case[]): void {
  describe(code, () => {
    test.each(cases.map(([input, says, marked]) => ({ input, says, marked })))('$says', ({ input, says, marked }) => {
      const { wrong, right } = formsOf(input);
      const { diagnostics } = compileSnippet(wrong);
      expect(diagnostics.map((each) => `${each.code}: ${each.message} ${each.hint}`)).toEqual([
        expect.stringContaining(says),
      ]);
      expect({ code: diagnostics[0].code, marked: diagnostics[0].marked }).toEqual({ code, marked });
      expect(printedFor(right)).toBe('');
    });
  });
}
