import fs from 'node:fs';
import { tolerating } from './output-folder.js';
import type { OutputFolder } from './output-folder.js';
import { parentOf } from './paths.js';
import { JOURNAL_FILE, formatJournal, hashOf } from './records.js';
import type { Survey } from './survey.js';
import type { Update, Write } from './update.js';
import type { WorkFolder } from './work-folder.js';

export function removeIfEmpty(folder: string): void {
  tolerating(['ENOTEMPTY', 'EEXIST', 'ENOENT'], () => fs.rmdirSync(folder));
}

/** For each file, the first folder on the way to it that has to be made, or else the file itself. */
function outermostNew(writes: readonly Write[], out: OutputFolder): Set<string> {
  const newFolders = new Map<string, string | undefined>([['', undefined]]);
  const newFolderAt = (folder: string): string | undefined => {
    if (!newFolders.has(folder)) {
      newFolders.set(folder, out.kindAt(folder) === 'folder' ? undefined : (newFolderAt(parentOf(folder)) ?? folder));
    }
    return newFolders.get(folder);
  };
  return new Set(writes.map(({ path }) => newFolderAt(parentOf(path)) ?? path));
}

/**
 * Safe to stop after any step, because each file of ours that exists is named by the list or by the journal at every
 * moment. Nothing is replayed or undone afterwards: the next run compares the disk with its own tree, like every other.
 */
export function applyUpdate(update: Update, out: OutputFolder, work: WorkFolder, { staged }: Survey): void {
  const { created, replaced, deleted, inTheWay, mayEmpty, records, before } = update;
  const writes = [...created, ...replaced];
  const claims = writes
    .filter(({ path }) => !before.listed.has(path))
    .map(({ path, content }) => ({ path, hash: staged.get(path) ?? hashOf(content) }));

  // All content is staged before the tree is touched, so a full disk leaves the old tree whole.
  for (const { path, content } of writes) {
    if (!staged.has(path)) work.tree.write(path, content);
  }
  const placeRecords = records.map(({ path, content }) => work.stageRecord(out.absolute(path), content));
  const changesTree = writes.length + deleted.length > 0;
  if (changesTree) work.stageRecord(out.absolute(JOURNAL_FILE), formatJournal([...before.claims, ...claims]))();

  for (const { path, kind } of inTheWay) {
    if (kind === 'folder') fs.rmdirSync(out.absolute(path));
    else work.delete(out.absolute(path));
  }
  // New names take space too, so they come before any replacement. The rename of a folder fails on a link.
  for (const path of outermostNew(writes, out)) {
    work.tree.move(path, out.absolute(path));
  }

  // Deletions come last, so that no old kustomization.yaml is left naming a file that is gone.
  const gone = new Set(inTheWay.map(({ path }) => path));
  for (const path of deleted) {
    if (!gone.has(path)) work.delete(out.absolute(path));
  }
  for (const folder of mayEmpty) removeIfEmpty(out.absolute(folder));

  for (const place of placeRecords) place();
  if (changesTree || out.kindAt(JOURNAL_FILE)) work.delete(out.absolute(JOURNAL_FILE));
}
