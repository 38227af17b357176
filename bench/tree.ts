import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { loadAll } from 'js-yaml';

export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly labels?: Readonly<Record<string, string>>;
    readonly annotations?: Readonly<Record<string, string>>;
  };
}

/** By path: the objects of a YAML file, or the text of any other. */
export type ParsedTree = Readonly<Record<string, readonly Manifest[] | string>>;

/** Sorted, and relative to `folder`. */
export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)))
    .sort();
}

/** With js-yaml and not the compiler's reader, so that both sides of a comparison are read by a third party. */
export function parseTree(folder: string): ParsedTree {
  return Object.fromEntries(
    filesUnder(folder).map((path) => {
      const text = readFileSync(join(folder, path), 'utf8');
      return [path, path.endsWith('.yaml') ? (loadAll(text).filter(Boolean) as Manifest[]) : text];
    }),
  );
}
