import { posix } from 'node:path';
import type { Git, GitEntry } from '../../tree/git.js';
import { getOrAdd } from '../../util/collections.js';
import { notRead } from './rules.js';
import { brokenLink, type ListFolder, type Target } from './walk.js';

/** As many as Linux follows. */
const MAX_LINKS = 40;

const gap = (says: string, hint: string): Target => ({ type: 'gap', gap: { rule: notRead, says, hint } });

const SUBMODULE = gap(
  'is a submodule, whose files are not in this commit and are left out.',
  'Run the command inside the submodule, or leave it out with --exclude.',
);
const OUTSIDE = gap(
  'is a symbolic link out of the repository, so it is left out.',
  'Commit the files themselves, or leave it out with --exclude.',
);

/** A commit as a checkout would lay it out. Paths start with a slash, which is the top of the repository. */
export class GitTree {
  private readonly entries: ReadonlyMap<string, GitEntry>;
  private readonly links: ReadonlyMap<string, Buffer>;
  private readonly folders = new Map<string, Set<string>>([['/', new Set()]]);

  /** Lists more than `path` only if a link may lead to it or out of it. */
  constructor(git: Git, commit: string, path: string) {
    const linksIn = (entries: ReadonlyMap<string, GitEntry>): string[] =>
      [...entries.values()].filter(({ type }) => type === 'link').map(({ id }) => id);
    const below = git.entries(commit, path);
    this.entries = below.size > 0 && linksIn(below).length === 0 ? below : git.entries(commit, '');
    const links = linksIn(this.entries);
    this.links = links.length > 0 ? git.contents(links) : new Map();
    for (const file of this.entries.keys()) {
      for (let child = `/${file}`; child !== '/'; child = posix.dirname(child)) {
        const names = getOrAdd(this.folders, posix.dirname(child), () => new Set());
        if (names.has(posix.basename(child))) break;
        names.add(posix.basename(child));
      }
    }
  }

  idOf(real: string): string | undefined {
    return this.entries.get(real.slice(1))?.id;
  }

  /** Undefined where there is nothing. */
  find(path: string): Target | undefined {
    const steps = path.split('/');
    let [real, followed] = ['/', 0];
    for (let step = steps.shift(); step !== undefined; step = steps.shift()) {
      if (step === '..' && real === '/') return OUTSIDE;
      const next = step === '' ? real : posix.join(real, step);
      const entry = this.entries.get(next.slice(1));
      if (entry?.type === 'submodule') return SUBMODULE;
      if (entry?.type === 'link') {
        const target = this.links.get(entry.id)?.toString() ?? '';
        if (target.startsWith('/')) return OUTSIDE;
        if (++followed > MAX_LINKS) return undefined;
        steps.unshift(...target.split('/'));
      } else if (entry ?? this.folders.has(next)) real = next;
      else return undefined;
    }
    return { type: this.folders.has(real) ? 'folder' : 'file', real };
  }

  readonly list: ListFolder = (real) => {
    const above = real === '/' ? '' : `${real.slice(1)}/`;
    return Array.from(this.folders.get(real) ?? [], (name): [string, Target] => {
      const path = above + name;
      // `real` holds no link, so a plain file in it needs no search from the top.
      if (this.entries.get(path)?.type === 'file') return [name, { type: 'file', real: `/${path}` }];
      return [name, this.find(path) ?? brokenLink(name)];
    });
  };
}
