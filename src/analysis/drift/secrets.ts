import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { getOrAdd } from '../../util/collections.js';
import { decodeText } from '../input/decode.js';
import type { FileSet } from '../input/types.js';

const NAMES_A_SECRET = /\b(?:Secret(?:List)?|secretGenerator)\b/;

/**
 * Quotes no line of a file that may hold a Secret, whatever the finding is about: one line can hold several objects,
 * and a finding may point at the top of a file.
 */
export function withSecretsHidden(diagnostics: readonly Diagnostic[], files: FileSet): Diagnostic[] {
  if (diagnostics.length === 0) return [];
  const paths = new Map(files.paths.map((path) => [files.locate(path), path]));
  const known = new Map<string, boolean>();
  const mayHoldSecret = (file: string | undefined): boolean => {
    const path = paths.get(file ?? '');
    return path !== undefined && getOrAdd(known, path, () => NAMES_A_SECRET.test(decodeText(files.read(path))));
  };
  return diagnostics.map((each) =>
    [each.position?.file, each.other?.file].some(mayHoldSecret) ? { ...each, hidesSource: true } : each,
  );
}
