import { MAX_DEPTH, NO_BREAK_SPACE } from '../../tree/yaml-syntax.js';
import { YamlProblem } from '../../tree/yaml-text.js';
import { GraveProblem } from './errors.js';
import { asTemplateProblem } from './templates.js';
import { DUPLICATE_KEY } from './values.js';

const PASTED: readonly (readonly [pattern: RegExp, message: string, hint: string])[] = [
  [/^```/, 'This is a Markdown code fence, not YAML.', 'Remove this line and the closing one.'],
  [/^\s*\/[/*]/, 'Neither YAML nor JSON has comments of this kind.', 'Remove it.'],
  [/^ *(?:- +)*(?:-|[\w./-]+:|"[^"]*":)?\xA0/, ...NO_BREAK_SPACE],
];

/** The parser takes such a line for the start of a long string, and complains where that ends. */
function asPastedProblem(text: string, { line }: YamlProblem): YamlProblem | undefined {
  const lines = text.split('\n', line);
  for (const number of [line, line - 1, 1]) {
    const found = PASTED.find(([pattern]) => pattern.test(lines[number - 1] ?? ''));
    if (found) return new YamlProblem(found[1], found[2], number, 1);
  }
  return undefined;
}

/** The mistake that somebody made in `text`, where the parser's complaint is only what followed from it. */
export function withCause(text: string, problem: YamlProblem): YamlProblem {
  const { message, hint, line, column } = problem;
  if (problem instanceof GraveProblem || message === DUPLICATE_KEY) return problem;
  if (message.includes('maxDepth')) {
    return new GraveProblem(`This is nested deeper than the limit of ${MAX_DEPTH} levels.`, hint, line, column);
  }
  return asTemplateProblem(text, problem) ?? asPastedProblem(text, problem) ?? problem;
}
