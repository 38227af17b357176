import { fileURLToPath } from 'node:url';
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { closest, messageOf, quote, suggest } from '../diagnostics/wording.js';
import type { Imported } from './hook-messages.js';
import { exportedNames, importedNames } from './import-statements.js';
import { isUsers } from './ownership.js';
import { diagnosticAt, tokensIn } from './places.js';
import { missingExport } from './rules.js';

export interface MissingName {
  readonly specifier: string;
  readonly name: string;
}

const FROM_MODULE = /^The requested module '(?<specifier>.+)' does not provide an export named '(?<name>.+)'$/;
const FROM_COMMONJS = /^Named export '(?<name>.+?)' not found\. The requested module '(?<specifier>.+?)' is a CommonJS/;

export function missingNameIn(thrown: unknown): MissingName | undefined {
  const message = messageOf(thrown);
  const { specifier, name } = (FROM_MODULE.exec(message) ?? FROM_COMMONJS.exec(message))?.groups ?? {};
  return specifier === undefined || name === undefined ? undefined : { specifier, name };
}

/** The user's files are read and not imported, because nothing of theirs should run after a failure. */
async function exportsOf(url: string): Promise<string[]> {
  if (isUsers(url)) return exportedNames(tokensIn(fileURLToPath(url)));
  return import(url).then(Object.keys, () => []);
}

function hintFor(name: string, exported: readonly string[]): string {
  if (name === 'default') return 'Import by name, as in import { … } from, or everything, as in import * as all from.';
  const near = closest(name, exported);
  // Type names are capitalised, and ours often differ from a function only by that.
  if (!/^[A-Z]/.test(name)) return suggest(name, exported, 'Export it there, or remove the import.');
  const asType = 'If it is a type, write "import type" or "export type".';
  return near === undefined ? asType : `Did you mean ${quote(near)}? ${asType}`;
}

/**
 * Node names only the first missing export, and not the file that wants it. This finds every import of that one, and
 * every other function that this package does not have.
 */
export async function explainMissingExports(
  first: MissingName | undefined,
  imports: readonly Imported[],
): Promise<Diagnostic[]> {
  const diagnostics: Diagnostic[] = [];
  for (const { file, specifier, url } of imports) {
    const isOurs = specifier === 'sitewright';
    if (!isOurs && specifier !== first?.specifier) continue;
    const exported = await exportsOf(url);
    for (const { name, token } of importedNames(tokensIn(file), specifier)) {
      const isFirst = specifier === first?.specifier && name === first.name;
      if (exported.includes(name) || !(isFirst || (isOurs && /^[a-z]/.test(name)))) continue;
      const message = `${quote(specifier)} has no ${name === 'default' ? 'default export' : `export named ${quote(name)}`}.`;
      diagnostics.push(diagnosticAt(missingExport, token.position, { message, hint: hintFor(name, exported) }));
    }
  }
  return diagnostics;
}
