import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { shownPath } from './paths.js';
import { printable } from './printable.js';

/** Every entry has every key, so a diagnostic with no position has nulls. */
export function diagnosticsAsJson(diagnostics: readonly Diagnostic[], cwd: string): string {
  const entries = diagnostics.map(({ code, severity, message, hint, position }) => ({
    code,
    severity,
    message,
    hint,
    file: position ? shownPath(position.file, cwd) : null,
    line: position?.line ?? null,
    column: position?.column ?? null,
  }));
  // JSON.stringify leaves the controls above U+007E as they are.
  return `${JSON.stringify({ diagnostics: entries }, undefined, 2).split('\n').map(printable).join('\n')}\n`;
}
