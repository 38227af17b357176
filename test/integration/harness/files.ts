import { afterAll } from '@jest/globals';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { loadAll } from 'js-yaml';

export function isYaml(path: string): boolean {
  return /\.ya?ml$/.test(path);
}

export function readYaml(path: string): unknown[] {
  return loadAll(readFileSync(path, 'utf8')).filter((document) => document !== null);
}

/** Every file below `folder`, sorted; none if there is no such folder. */
export function filesUnder(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(join(folder, entry.name)) : [join(folder, entry.name)]))
    .sort();
}

/** Gives a function that writes files into a new folder. The folders go when the enclosing `describe` ends. */
export function useScratchFolders(): (files: Record<string, string | undefined>) => string {
  const folders: string[] = [];
  afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));
  return (files) => {
    const folder = mkdtempSync(join(tmpdir(), 'sitewright-scratch-'));
    folders.push(folder);
    for (const [path, content] of Object.entries(files)) {
      if (content === undefined) continue;
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    return folder;
  };
}
