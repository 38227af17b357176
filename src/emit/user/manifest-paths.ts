import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { compareText, groupBy, sortedBy } from '../../util/collections.js';

const MANIFEST = /\.(ya?ml|json)$/i;

export interface FoundFile {
  readonly path: string;
  /** From the folder that was listed, or the bare name of a file that was. */
  readonly relative: string;
}

/** The file itself, or the manifests at any depth of a folder, leaving out hidden ones such as `.sops.yaml`. */
export function filesAt(path: string): FoundFile[] {
  const visited = new Set<string>();
  function walk(folder: string, prefix: string): FoundFile[] {
    const real = realpathSync(folder);
    if (visited.has(real)) return [];
    visited.add(real);
    const names = readdirSync(folder).filter((name) => !name.startsWith('.'));
    return names.sort(compareText).flatMap((name) => {
      const child = join(folder, name);
      const entry = statSync(child, { throwIfNoEntry: MANIFEST.test(name) });
      if (entry?.isDirectory()) return walk(child, `${prefix}${name}/`);
      return entry?.isFile() && MANIFEST.test(name) ? [{ path: child, relative: prefix + name }] : [];
    });
  }
  const entry = statSync(path);
  if (entry.isDirectory()) return walk(path, '');
  return entry.isFile() ? [{ path, relative: basename(path) }] : [];
}

/** The names beside a path that does not exist, for "did you mean". */
export function neighboursOf(path: string): string[] {
  try {
    return readdirSync(dirname(path));
  } catch {
    return [];
  }
}

/**
 * A name for each copy. The app's prefix keeps it clear of our own files and of the names that Flux ignores, and the
 * result is valid and distinct on every file system.
 */
export function copyNames(app: string, files: readonly FoundFile[]): Map<FoundFile, string> {
  const partsOf = ({ relative }: FoundFile): [stem: string, extension: string] => [
    relative
      .normalize()
      .replace(MANIFEST, '')
      .replaceAll('/', '.')
      .replace(/[^\w.-]+/g, '-')
      .slice(-120),
    MANIFEST.exec(relative)?.[0].toLowerCase() ?? '.yaml',
  ];
  const names = new Map<FoundFile, string>();
  for (const namesakes of groupBy(files, (file) => partsOf(file).join('').toLowerCase()).values()) {
    for (const [index, file] of sortedBy(namesakes, ({ path }) => path).entries()) {
      names.set(file, `${app}.manifest${index === 0 ? '' : `-${index + 1}`}.${partsOf(file).join('')}`);
    }
  }
  return names;
}
