import {
  COLLECTION_STYLE,
  DEFAULT_SCALAR_STYLE_RULES,
  DUMP_SCHEMA,
  SCALAR_STYLE,
  jsToAst,
  present,
  strTag,
} from 'js-yaml';
import type { Node, PresenterOptions, ScalarLayout } from 'js-yaml';
import { compareText } from '../util/collections.js';
import { isPlainRecord } from '../util/records.js';
import { looksLikeNumberOrDate } from './go-scalars.js';

const LEADING_KEYS: readonly string[] = ['name', 'namespace'];
const LEADING_KEYS_AT_TOP: readonly string[] = ['apiVersion', 'kind', 'metadata', ...LEADING_KEYS];

/** YAML 1.1 breaks lines at U+0085, U+2028 and U+2029. The others would be invisible to a reviewer. */
const NEEDS_ESCAPE = /[\x7F-\xA0\u2028\u2029\uFEFF\uFFFE\uFFFF]/;

/** Go's reader takes a tab at the start of a block for indentation. Later tabs, as in a Makefile, are safe. */
const UNFIT_FOR_BLOCK = /^\n*\t|^\s+$/;

function chooseStyle(layout: ScalarLayout): void {
  const { tag, value } = layout.node;
  if (tag !== strTag.tagName) return;
  if (value.includes('\n')) {
    const isBlock = !layout.isKey && !NEEDS_ESCAPE.test(value) && !UNFIT_FOR_BLOCK.test(value);
    layout.style = isBlock ? SCALAR_STYLE.LITERAL_BLOCK : SCALAR_STYLE.DOUBLE_QUOTED;
  } else if (value.includes('\t') || NEEDS_ESCAPE.test(value) || looksLikeNumberOrDate(value)) {
    layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
  } else if (layout.isKey && value.startsWith('---')) {
    // kustomize splits a file at any line that starts this way, before it parses.
    layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
  }
}

const PRESENTER: PresenterOptions = {
  // This schema quotes whatever YAML 1.1 or 1.2 would read as something else: `on`, `1:30`, `~`, `=`.
  schema: DUMP_SCHEMA,
  lineWidth: -1,
  quoteStyle: 'double',
  scalarStyleRules: [
    chooseStyle,
    DEFAULT_SCALAR_STYLE_RULES.forbidRootBlockScalarWithIndentIndicator,
    DEFAULT_SCALAR_STYLE_RULES.fallbackToDoubleQuoted,
  ],
};

function orderedKeys(record: object, leading: readonly string[]): string[] {
  const rank = (key: string): number => (leading.includes(key) ? leading.indexOf(key) : leading.length);
  return Object.keys(record).sort((a, b) => rank(a) - rank(b) || compareText(a, b));
}

/** Nodes, not sorted objects: an object puts keys such as "8080" first, whatever the order they were added in. */
function toNode(value: unknown, leading: readonly string[] = LEADING_KEYS): Node {
  if (typeof value === 'string') {
    return { kind: 'scalar', tag: strTag.tagName, tagged: false, style: SCALAR_STYLE.PLAIN, value };
  }
  if (Array.isArray(value)) {
    const items = Array.from(value, (item) => toNode(item ?? null));
    return { kind: 'sequence', tag: 'tag:yaml.org,2002:seq', tagged: false, style: COLLECTION_STYLE.BLOCK, items };
  }
  if (isPlainRecord(value)) {
    const items = orderedKeys(value, leading)
      .filter((key) => value[key] !== undefined)
      .map((key) => ({ key: toNode(key), value: toNode(value[key]) }));
    return { kind: 'mapping', tag: 'tag:yaml.org,2002:map', tagged: false, style: COLLECTION_STYLE.BLOCK, items };
  }
  const isJson = value === null || typeof value === 'boolean' || Number.isFinite(value);
  // -0 would be written as a float, which an integer field refuses.
  const node = isJson ? jsToAst(value === 0 ? 0 : value, DUMP_SCHEMA)[0]?.contents : undefined;
  if (!node) throw new TypeError(`A manifest holds only JSON values, not ${Object.prototype.toString.call(value)}.`);
  return node;
}

function presentDocument(document: unknown): string {
  const text = present([{ contents: toNode(document, LEADING_KEYS_AT_TOP), directives: [] }], PRESENTER);
  // js-yaml closes a final `|+` block with "...". The next "---", or the end of the file, closes it just as well.
  return text.endsWith('\n...\n') ? text.slice(0, -'...\n'.length) : text;
}

/**
 * The same values always give the same text, and Kubernetes reads every string back unchanged.
 * A few strings are lost inside kustomize however they are written; `textLostInKustomize` finds those.
 */
export function toYaml(documents: readonly unknown[]): string {
  return documents.map(presentDocument).join('---\n');
}
