import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from '@jest/globals';
import { memoryFiles } from '../../../src/analysis/input/file-sets.js';
import { readSnapshot, type ReadOptions } from '../../../src/analysis/input/snapshot.js';
import type { Snapshot } from '../../../src/analysis/input/types.js';
import { describeManifest } from '../../../src/analysis/notices.js';

export type Files = Record<string, string | Uint8Array>;

export function read(files: Files, options?: ReadOptions): Snapshot {
  return readSnapshot(memoryFiles(new Map(Object.entries(files)), '/repo/k8s', 'k8s'), options);
}

export function objectsOf({ clusters }: Snapshot): string[] {
  return clusters.flatMap(({ name, manifests }) => manifests.map((each) => describeManifest(each, name)));
}

export function noticesOf({ notices }: Snapshot): string[] {
  return notices.map(({ rule, message }) => `[${rule.code}] ${message}`);
}

export function pod(name: string, more: string = ''): string {
  return `apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${name}\n${more}`;
}

const made: string[] = [];
afterAll(() => made.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

export function write(folder: string, files: Files): string {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function folderWith(files: Files = {}): string {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'sitewright-input-')));
  made.push(folder);
  return write(folder, files);
}
