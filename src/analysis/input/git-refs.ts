import { quote } from '../../diagnostics/wording.js';
import { Git, GitFailure } from '../../tree/git.js';
import { shellWord } from '../../util/shell.js';
import { UnreadableInput } from './errors.js';

/** A server cannot be asked for one, so it takes the whole history to find it. */
const SHORT_ID = /^[\da-f]{7,39}$/;

function hintFor({ message, isNotInstalled }: GitFailure): string {
  if (isNotInstalled) return 'Install git, or compare two folders.';
  if (message.includes('not a git repository')) return 'Run the command inside the repository, or compare two folders.';
  if (message.includes('dubious ownership')) return 'Run "git status" to see how to trust this repository.';
  return 'Sitewright never fetches. In a partial clone, check the commit out once, or clone without --filter.';
}

/** Runs `read`, and words a failure of git for the user. */
export function withGit<T>(ref: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    const reason = error.isNotInstalled ? 'git is not installed' : error.message.replace(/\.$/, '');
    throw new UnreadableInput(`Cannot read ${quote(ref)} from git: ${reason}.`, hintFor(error));
  }
}

/** A plain "git fetch" in a CI checkout would leave the commit in FETCH_HEAD alone, so each has a destination. */
function refspecsFor(name: string, remote: string): string[] {
  const tracked = name.replace(/^(?:refs\/)?remotes\//, '');
  if (tracked.startsWith(`${remote}/`)) {
    const branch = tracked.slice(remote.length + 1);
    return [`+${branch === 'HEAD' ? '' : 'refs/heads/'}${branch}:refs/remotes/${tracked}`];
  }
  if (/^[\da-f]{40,64}$/.test(name)) return [name];
  if (SHORT_ID.test(name)) return [`+refs/heads/*:refs/remotes/${remote}/*`];
  return /^v?\d+\.\d/.test(name) ? ['tag', name] : [`${name}:${name}`];
}

/** The command after which `ref` can be read. */
function fetchCommand(git: Git, ref: string, needsHistory: boolean): string | undefined {
  const [, name = '', steps] = /^(.*?)([~^].*)?$/s.exec(ref) ?? [];
  const remotes = git.remotes();
  const named = remotes.find((each) => name.replace(/^(?:refs\/)?remotes\//, '').startsWith(`${each}/`));
  const remote = named ?? (remotes.includes('origin') ? 'origin' : remotes[0]);
  if (remote === undefined || /^[-+]|^$|[:\s*]/.test(name)) return undefined;
  const depth = needsHistory || steps || SHORT_ID.test(name) ? '--unshallow' : '--depth=1';
  const refspecs = git.commit(name) === undefined ? refspecsFor(name, remote) : [];
  return ['git', 'fetch', depth, remote, ...refspecs].map(shellWord).join(' ');
}

function resolve(git: Git, ref: string, needsHistory: boolean): string {
  const commit = git.commit(ref);
  if (commit !== undefined) return commit;
  const command = git.isShallow() ? fetchCommand(git, ref, needsHistory) : undefined;
  throw new UnreadableInput(
    `git knows no commit ${quote(ref)}.`,
    command ? `This is a shallow clone. Run: ${command}` : 'Check the spelling, or run "git fetch".',
  );
}

/**
 * The commit that `ref` names, once the repository is known to be there. `A...B` is the merge base of the two, and an
 * end that is left out is `HEAD`.
 */
export function resolveCommit(git: Git, ref: string): string {
  const ends = ref.split('...').map((end, _, all) => (end === '' && all.length > 1 ? 'HEAD' : end));
  if (ends.length !== 2) return resolve(git, ref, false);
  const [first = '', second = ''] = ends.map((end) => resolve(git, end, true));
  const base = git.mergeBase(first, second);
  if (base !== undefined) return base;
  throw new UnreadableInput(
    `git finds no commit that ${ends.map(quote).join(' and ')} have in common.`,
    git.isShallow() ? 'This is a shallow clone. Run: git fetch --unshallow' : 'Name one commit, without "...".',
  );
}

/** False too where there is no repository, or no git. */
export function isGitRef(ref: string, cwd: string): boolean {
  const [git, ends] = [new Git(cwd), ref.split('...')];
  return ref !== '' && ends.length <= 2 && ends.every((end) => git.commit(end || 'HEAD') !== undefined);
}
