import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { quote } from '../diagnostics/wording.js';
import { isHandle } from '../model/handle.js';
import { diagnosticAt, startOf, tokensIn } from './places.js';
import { noFleetExported } from './rules.js';

const EXAMPLE = "export default fleet({ name: '…', include: […] })";

function describe(value: unknown): string {
  if (isHandle(value)) return `a handle of the kind ${quote(value.kind)}`;
  if (value instanceof Promise) return 'a promise';
  if (Array.isArray(value)) return 'an array';
  if (typeof value === 'function') return 'a function';
  return typeof value === 'object' && value !== null ? 'an object' : quote(value);
}

function hintFor(exports: Readonly<Record<string, unknown>>): string {
  const named = Object.keys(exports).find((name) => isHandle(exports[name], 'fleet'));
  if (named !== undefined) return `Add: export default ${named};`;
  if (exports.default instanceof Promise) return 'Wait for it, as in: export default await build();';
  if (typeof exports.default === 'function') return 'Export what it returns, as in: export default build();';
  return `End the file with: ${EXAMPLE};`;
}

/** For a fleet file that ran to its end, but whose default export is no fleet. */
export function explainExports(exports: Readonly<Record<string, unknown>>, file: string): Diagnostic {
  const keyword = tokensIn(file).find(
    ({ value }, index, tokens) => value === 'default' && ['export', 'as'].includes(tokens[index - 1]?.value ?? ''),
  );
  return diagnosticAt(noFleetExported, keyword?.position ?? startOf(file), {
    message:
      'default' in exports
        ? `The default export must be a fleet(), but is ${describe(exports.default)}.`
        : 'The fleet file has no default export.',
    hint: hintFor(exports),
  });
}
