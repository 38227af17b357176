import { getSystemErrorMap } from 'node:util';
import type { Report } from '../diagnostics/rule.js';
import { listOf, messageOf, quote } from '../diagnostics/wording.js';
import { sortedUnique } from '../util/collections.js';
import { applyUpdate, removeIfEmpty } from './apply.js';
import { OutputFolder, errorCode } from './output-folder.js';
import { clusterOf } from './paths.js';
import { JOURNAL_FILE, RECORDS_FOLDER, checkFormat } from './records.js';
import { outputLocked, platformOrphaned, staleOutput, writeFailed } from './rules.js';
import type { Tree } from './tree.js';
import { checkPaths, planUpdate } from './update.js';
import type { Update, Write } from './update.js';
import { WorkFolder, isWorkFolder } from './work-folder.js';

export { publishRules } from './rules.js';

/** Sorted paths of the tree. The records in `.sitewright/` are not counted. */
export interface Changes {
  readonly written: readonly string[];
  readonly deleted: readonly string[];
  readonly unchanged: number;
}

function pathsOf(writes: readonly Write[]): string[] {
  return writes.map(({ path }) => path);
}

function changesOf(tree: Tree, { created, replaced, deleted }: Update): Changes {
  const written = sortedUnique(pathsOf([...created, ...replaced]));
  return { written, deleted, unchanged: tree.size - written.length };
}

const REMEDIES: readonly (readonly [codes: RegExp, remedy: string])[] = [
  [/^(ENOSPC|EDQUOT|EFBIG)$/, 'Free some space'],
  [/^(EACCES|EPERM|EROFS)$/, 'Get permission to read and write there, or choose another folder with --out'],
  [/^(ENOTDIR|ELOOP)$/, 'Make --out name a folder'],
  [/^EXDEV$/, 'Keep the whole output folder on one file system'],
];

/** Turns what the operating system refuses into a diagnostic. Anything else is a bug of ours, and stays thrown. */
function reportingFailure<T>(out: OutputFolder, action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    const code = errorCode(error);
    if (code === undefined || !/^(E[A-Z\d]+|UNKNOWN|ERR_FS_\w+)$/.test(code)) throw error;
    const { errno = 0, dest, path } = error as { errno?: number; dest?: string; path?: string };
    const [, reason = messageOf(error)] = getSystemErrorMap().get(errno) ?? [];
    const [, remedy = 'Remove the cause'] = REMEDIES.find(([codes]) => codes.test(code)) ?? [];
    // A name in the work folder means nothing to the user, and is gone by the time they look.
    const place = [dest, path].find((each) => each && !each.split(/[\\/]/).some(isWorkFolder)) ?? out.root;
    out.report(writeFailed, '', {
      message: `Cannot use ${place}: ${reason} (${code}).`,
      hint: `${remedy}, then run the command again. Nothing needs cleaning up.`,
    });
    return undefined;
  }
}

/** Goes by the old list and not by what this run deleted, so that an interruption cannot swallow the warning. */
function warnOfOrphans(tree: Tree, out: OutputFolder, { before }: Update): void {
  const clusters = new Set(Array.from(tree.keys(), clusterOf));
  for (const path of before.listed) {
    const [, cluster = '', name] = /^([^/]+)\/flux\/(platform-[^/]+)\.yaml$/.exec(path) ?? [];
    if (tree.has(path) || !clusters.has(cluster)) continue;
    out.report(platformOrphaned, path, {
      message: `The Kustomization ${name} has left the cluster ${quote(cluster)}, but its objects stay live (deletionPolicy: Orphan).`,
      hint: `Once Flux has applied this change, delete by hand those that nothing else takes over. They carry the label kustomize.toolkit.fluxcd.io/name=${name}.`,
    });
  }
}

function publishWithLock(tree: Tree, out: OutputFolder, work: WorkFolder): Changes | undefined {
  try {
    const update = planUpdate(tree, out);
    if (!update) return undefined;
    applyUpdate(update, out, work);
    warnOfOrphans(tree, out, update);
    if (!work.isLost) return changesOf(tree, update);
  } catch (error) {
    if (!work.isLost) throw error;
  }
  out.report(outputLocked, '', {
    message: 'Another run took over the output folder, so this one stopped.',
    hint: 'Run "sitewright synth" again when the other has finished.',
  });
  return undefined;
}

/** Makes the owned files of `outDir` match `tree`. Gives `undefined` when it has reported an error. */
export function publish(tree: Tree, outDir: string, report: Report): Changes | undefined {
  const unlocked = new OutputFolder(outDir, report);
  const records = unlocked.absolute(RECORDS_FOLDER);
  // The lock is itself a write in `.sitewright/`, so that folder is checked first.
  const work = reportingFailure(unlocked, () =>
    checkPaths(tree, unlocked) && checkFormat(unlocked) ? WorkFolder.acquire(records) : undefined,
  );
  if (!work) return undefined;

  // A fresh look, because another run may have changed anything while this one waited.
  const out = new OutputFolder(outDir, report);
  const changes = reportingFailure(out, () => publishWithLock(tree, out, work));
  reportingFailure(out, () => {
    work.release();
    if (!changes) removeIfEmpty(records);
  });
  return out.hasErrors ? undefined : changes;
}

function differences(out: OutputFolder, { created, replaced, deleted, records }: Update): string[] {
  const groups = { Missing: pathsOf(created), Changed: pathsOf(replaced), 'Left over': [...deleted] };
  // The list changes with nearly everything else, so it is named only when it alone is out of date.
  if (created.length + replaced.length + deleted.length === 0) {
    for (const { path } of records) groups[out.kindAt(path) ? 'Changed' : 'Missing'].push(path);
  }
  const isUnfinished =
    out.kindAt(JOURNAL_FILE) !== undefined || [...out.list(RECORDS_FOLDER).keys()].some(isWorkFolder);
  return [
    ...Object.entries(groups).flatMap(([label, paths]) => (paths.length > 0 ? [`${label}: ${listOf(paths, 8)}.`] : [])),
    ...(isUnfinished ? ['A run was interrupted, or is still writing.'] : []),
  ];
}

/**
 * Writes nothing. Reports what would stop `publish`, and `stale-output` if `publish` would change anything.
 * Gives `undefined` when it has reported an error, `stale-output` included.
 */
export function compareWithDisk(tree: Tree, outDir: string, report: Report): Changes | undefined {
  const out = new OutputFolder(outDir, report);
  return reportingFailure(out, () => {
    const update = checkPaths(tree, out) ? planUpdate(tree, out) : undefined;
    if (!update) return undefined;
    const found = differences(out, update);
    if (found.length === 0) return changesOf(tree, update);
    out.report(staleOutput, '', {
      message: `The output does not match the source. ${found.join(' ')}`,
      hint: 'Run "sitewright synth", and commit the result.',
    });
    return undefined;
  });
}
