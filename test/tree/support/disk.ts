import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { afterAll, expect } from '@jest/globals';
import { toDiagnostic } from '../../../src/diagnostics/diagnostic.js';
import type { Diagnostic } from '../../../src/diagnostics/diagnostic.js';
import { compareWithDisk, publish } from '../../../src/tree/publish.js';

export type Files = Record<string, string>;

export const LIST = '.sitewright/files';
export const FORMAT = '.sitewright/format';
export const FACTS = '.sitewright/facts';
export const JOURNAL = '.sitewright/journal';

const scratch = fs.mkdtempSync(join(tmpdir(), 'sitewright-tree-'));
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

/** A path for an output folder that does not exist yet, alone in a parent of its own. */
export function newOut(): string {
  return join(fs.mkdtempSync(join(scratch, 'case-')), 'dist');
}

export function put(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content);
  }
}

/** Every file and link below `folder`. An empty folder shows as `name/`. */
export function contentsOf(folder: string, prefix = ''): Files {
  const entries = fs.existsSync(folder) ? fs.readdirSync(folder, { withFileTypes: true }) : [];
  if (entries.length === 0 && prefix) return { [prefix]: '' };
  const contents = entries.map((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return contentsOf(path, `${prefix}${entry.name}/`);
    return { [prefix + entry.name]: entry.isFile() ? fs.readFileSync(path, 'utf8') : `-> ${fs.readlinkSync(path)}` };
  });
  return Object.assign({}, ...contents);
}

/** What a folder holds once `files` is published in it. */
export function withRecords(files: Files): Files {
  const lines = Object.keys(files)
    .filter((path) => path !== FACTS)
    .sort()
    .map((path) => `${path}\n`);
  return { ...files, [FORMAT]: '1\n', [LIST]: lines.join('') };
}

/** The facts are given among the files. */
function reporting(action: typeof publish) {
  return (files: Record<string, string | Uint8Array>, out: string) => {
    const diagnostics: Diagnostic[] = [];
    const { [FACTS]: facts = '', ...others } = files;
    const publication = { tree: new Map(Object.entries(others)), facts: String(facts) };
    const changes = action(publication, out, (rule, finding) => diagnostics.push(toDiagnostic(rule, finding)));
    return { changes, diagnostics, codes: diagnostics.map(({ code }) => code) };
  };
}

export const synth = reporting(publish);
export const check = reporting(compareWithDisk);

/** An output folder as a checkout of `files` and their records would give it. */
export function published(files: Files): string {
  const out = newOut();
  put(out, withRecords(files));
  return out;
}

/** Both commands give this one error, and nothing changes in the output folder or beside it. */
export function expectRefusal(code: string, files: Files, out: string): Diagnostic {
  const before = contentsOf(dirname(out));
  const results = [check(files, out), synth(files, out)];
  for (const { codes, changes } of results) expect({ codes, changes }).toEqual({ codes: [code], changes: undefined });
  expect(contentsOf(dirname(out))).toEqual(before);
  return results[1].diagnostics[0];
}

/** Starts a real process, and gives the function that lets it publish. */
export async function startRun(files: Files, out: string, killBefore = '') {
  const script = fileURLToPath(new URL('child.ts', import.meta.url));
  const child = spawn(process.execPath, ['--import', 'tsx', script, out, JSON.stringify(files), killBefore]);
  const closed = once(child, 'close');
  const output = text(child.stdout);
  await Promise.race([once(child.stderr, 'data'), closed]);
  return async () => {
    child.stdin.end();
    const [, signal] = await closed;
    return { signal, output: await output };
  };
}
