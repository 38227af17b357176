import { NO_BREAK_SPACE, checkGoSyntax, parseLikeGo } from './yaml-syntax.js';
import { YamlProblem, decodeYamlText } from './yaml-text.js';
import type { YamlText } from './yaml-text.js';
import { readValues } from './yaml-values.js';
import type { YamlDocument } from './yaml-values.js';

export type { YamlDocument };

export interface ReadProblem {
  message: string;
  hint: string;
  line: number;
  column: number;
}

/** `{{` where a key or a value starts. In quotes or in a block it is only text, as in a Prometheus rule. */
const TEMPLATE_AS_NODE = /(?<=^[ \t]*(?:- +)*(?:[\w./-]+: +)?)\{\{/;
const HELM_OBJECT = /\{\{[^{}]*\.(?:Values|Release|Chart)\b/;

/** A template fails in many ways, none of which names the cause. The parser may notice only on the next line. */
function asTemplateProblem({ text }: YamlText, { line }: YamlProblem): YamlProblem | undefined {
  const lines = text.split('\n');
  for (const number of [line, line - 1]) {
    const candidate = lines[number - 1] ?? '';
    const found = candidate.includes('{{') && (TEMPLATE_AS_NODE.exec(candidate) ?? HELM_OBJECT.exec(candidate));
    if (!found || (number < line && !/^\s*\{\{/.test(candidate))) continue;
    const hint = 'Use a "helm" app for a chart, or render it with "helm template". If the braces are text, quote them.';
    return new YamlProblem('This is a template, not YAML: nothing fills in "{{ }}".', hint, number, found.index + 1);
  }
  return undefined;
}

/** What comes along when text is pasted. Each pattern ends just before the character at fault. */
const PASTED: readonly (readonly [pattern: RegExp, message: string, hint: string])[] = [
  [/^(?=```)/, 'This is a Markdown code fence, not YAML.', 'Remove this line and the closing one.'],
  [/^ *(?=\/[/*])/, 'Neither YAML nor JSON has comments of this kind.', 'Remove it, or start it with "#".'],
  [/^ *(?:- +)*(?:-|[\w./-]+:|"[^"]*":)?(?=\xA0)/, ...NO_BREAK_SPACE],
];

/** The parser reads on, and complains of the indentation of this line or the next. */
function asPastedProblem({ text }: YamlText, { line }: YamlProblem): YamlProblem | undefined {
  const lines = text.split('\n');
  // A first line of either kind makes one long string of all that follows, up to the first ": ".
  for (const number of [line, line - 1, 1]) {
    for (const [pattern, message, hint] of PASTED) {
      const found = pattern.exec(lines[number - 1] ?? '');
      if (found) return new YamlProblem(message, hint, number, found[0].length + 1);
    }
  }
  return undefined;
}

function isEmpty(value: unknown): boolean {
  return value === null || (typeof value === 'object' && Object.keys(value).length === 0);
}

function readDocuments(original: YamlText): YamlDocument[] {
  try {
    const { source, events } = parseLikeGo(original);
    checkGoSyntax(source, events);
    return readValues(source, events).filter(({ value }) => !isEmpty(value));
  } catch (error) {
    if (!(error instanceof YamlProblem)) throw error;
    throw asTemplateProblem(original, error) ?? asPastedProblem(original, error) ?? error;
  }
}

/**
 * Reads a user's manifest as kustomize will read its copy, and refuses what kustomize would refuse or might misread.
 * Empty documents are dropped. Whether a document is a Kubernetes object is for the caller to judge.
 */
export function readYamlDocuments(bytes: Uint8Array): { documents: YamlDocument[] } | { problem: ReadProblem } {
  try {
    return { documents: readDocuments(decodeYamlText(bytes)) };
  } catch (error) {
    if (!(error instanceof YamlProblem)) throw error;
    const { message, hint, line, column } = error;
    return { problem: { message, hint, line, column } };
  }
}
