import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { diskFiles, gitFiles, isGitRef, UnreadableInput, type Blobs } from '../../../src/analysis/input/file-sets.js';
import { resolveCommit } from '../../../src/analysis/input/git-refs.js';
import { readSnapshot } from '../../../src/analysis/input/snapshot.js';
import { Git } from '../../../src/tree/git.js';
import { folderWith, noticesOf, objectsOf, pod, write, type Files } from './support.js';

const SETTINGS = ['user.name=A', 'user.email=a@example.com', 'commit.gpgSign=false', 'tag.gpgSign=false'];

function git(cwd: string, ...args: string[]): string {
  const settings = SETTINGS.flatMap((each) => ['-c', each]);
  return execFileSync('git', [...settings, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}

function commit(repo: string, files: Files): string {
  git(write(repo, files), 'add', '.');
  git(repo, 'commit', '--allow-empty', '-m', 'Change');
  return git(repo, 'rev-parse', 'HEAD');
}

function newRepo(): string {
  const repo = folderWith();
  git(repo, 'init', '-b', 'main');
  return repo;
}

function refusal(open: () => unknown): UnreadableInput {
  try {
    open();
  } catch (error) {
    if (error instanceof UnreadableInput) return error;
    throw error;
  }
  throw new Error('Nothing was refused.');
}

const objectsAt = (...args: Parameters<typeof gitFiles>) => objectsOf(readSnapshot(gitFiles(...args)));

let repo: string;
let fork: string;

function clone(...options: string[]): string {
  const folder = folderWith();
  git(folder, 'clone', '--branch=work', ...options, pathToFileURL(repo).href, '.');
  return folder;
}

beforeAll(() => {
  repo = newRepo();
  git(repo, 'config', 'uploadpack.allowFilter', 'true');
  commit(repo, { 'README.md': '' });
  fork = commit(repo, { 'infra/k8s/é [1].yaml': pod('a'), 'infra/k8s-old/z.yaml': pod('z') });
  git(repo, 'tag', '-a', '-m', 'One', 'v1.0');
  git(repo, 'branch', "it's$odd");
  git(repo, 'branch', 'work');
  commit(repo, { 'infra/k8s/sub/b.yaml': pod('b') });
  git(repo, 'checkout', 'work');
  commit(repo, { 'infra/k8s/c.yaml': pod('c') });
  write(repo, { 'infra/k8s/uncommitted.yaml': pod('uncommitted') });
});

test('a folder is read as the commit has it, from anywhere in the repository', () => {
  const index = fs.readFileSync(join(repo, '.git/index'));
  const starts = { 'infra/k8s': '', './k8s/': 'infra', '../k8s': 'infra/k8s-old', [join(repo, 'infra/k8s')]: 'infra' };
  for (const [folder, cwd] of Object.entries(starts)) {
    const files = gitFiles('main', folder, join(repo, cwd));
    expect([files.label, files.paths]).toEqual(['main:infra/k8s', ['sub/b.yaml', 'é [1].yaml']]);
    expect(readSnapshot(files).clusters[0].manifests[0].positionOf().file).toBe('main:infra/k8s/sub/b.yaml');
  }
  expect(objectsAt('v1.0', '.', repo, ['k8s-old'])).toEqual(['Pod default/a']);
  expect(objectsAt('main', 'infra/k8s/sub/b.yaml', repo)).toEqual(['Pod default/b']);
  expect(fs.readFileSync(join(repo, '.git/index'))).toEqual(index);
});

test('two commits that share their blobs take a common file once, and each has only its own', () => {
  const blobs: Blobs = new Map();
  expect(objectsAt('main', 'infra/k8s', repo, [], blobs)).toEqual(['Pod default/b', 'Pod default/a']);
  const taken = [...blobs.values()];
  expect(objectsAt('work', 'infra/k8s', repo, [], blobs)).toEqual(['Pod default/c', 'Pod default/a']);
  expect([...blobs.values()].filter((blob) => !taken.includes(blob))).toHaveLength(1);
});

test('a folder that the commit lacks is empty', () => {
  expect(gitFiles('main~2', 'infra/k8s', repo).paths).toEqual([]);
});

test('three dots give the merge base', () => {
  expect(['main...work', 'main...'].map((ref) => resolveCommit(new Git(repo), ref))).toEqual([fork, fork]);
  expect(objectsAt('main...HEAD', 'infra/k8s', repo)).toEqual(['Pod default/a']);
});

test('only a commit is a ref', () => {
  const refs = ['main', 'v1.0', 'main...', 'nope', 'infra', '', '--all', 'main:infra', 'main..work', 'main\nwork'];
  expect(refs.filter((ref) => isGitRef(ref, repo))).toEqual(['main', 'v1.0', 'main...']);
  expect(isGitRef('main', folderWith())).toBe(false);
});

test('what cannot be read is refused', () => {
  expect(refusal(() => gitFiles('nope', 'infra', repo)).rule.code).toBe('unreadable-input');
  expect(refusal(() => gitFiles('--help', 'infra', repo)).message).toBe('git knows no commit "--help".');
  expect(refusal(() => gitFiles('main', '../x', repo)).message).toBe('../x is outside the git repository.');
  expect(refusal(() => gitFiles('main', '.', folderWith())).message).toContain('not a git repository');
  const { PATH } = process.env;
  process.env.PATH = folderWith();
  try {
    expect(refusal(() => gitFiles('main', '.', repo)).message).toContain('git is not installed');
  } finally {
    process.env.PATH = PATH;
  }
});

test('a partial clone fetches nothing', () => {
  const folder = clone('--filter=blob:none');
  const packs = () => fs.readdirSync(join(folder, '.git/objects/pack'));
  const before = packs();
  expect(objectsAt('HEAD', 'infra/k8s', folder)).toEqual(['Pod default/c', 'Pod default/a']);
  expect(refusal(() => gitFiles('origin/main', 'infra/k8s', folder)).hint).toContain('partial clone');
  expect(packs()).toEqual(before);
});

(process.platform === 'win32' ? describe.skip : describe)('on Unix', () => {
  test.each(['origin/main', 'main', 'v1.0', 'HEAD~1', 'origin/main...HEAD', "origin/it's$odd", 'ID', 'SHORT'])(
    "in a shallow clone, the hint's command makes %s readable",
    (written) => {
      const ref = written.replace('ID', fork).replace('SHORT', fork.slice(0, 9));
      const cwd = clone('--depth=1');
      const [, command] = refusal(() => gitFiles(ref, 'infra/k8s', cwd)).hint.split('Run: ');
      execSync(command, { cwd, stdio: 'pipe' });
      expect(objectsAt(ref, 'infra/k8s', cwd)).toContain('Pod default/a');
    },
  );

  test('links are followed as on a disk, and what is not in the commit gets a warning', () => {
    const linked = write(newRepo(), { 'k8s/a.yaml': pod('a'), 'shared/b.yaml': pod('b'), 'c.txt': pod('c') });
    const links = {
      'k8s/s': '../shared',
      'k8s/c.yaml': 's/../c.txt',
      'k8s/up': '..',
      'k8s/x.yaml': 'x.yaml',
      dist: 'k8s',
    };
    for (const [path, target] of Object.entries(links)) fs.symlinkSync(target, join(linked, path));
    commit(linked, {});
    expect(gitFiles('HEAD', 'dist', linked).paths).toEqual(diskFiles(join(linked, 'dist'), 'dist').paths);
    expect(objectsAt('HEAD', 'dist', linked)).toEqual(['Pod default/a', 'Pod default/c', 'Pod default/b']);

    fs.symlinkSync('../../elsewhere', join(linked, 'k8s/out'));
    git(linked, 'add', '.');
    git(linked, 'update-index', '--add', '--cacheinfo', `160000,${fork},k8s/vendor`);
    git(linked, 'commit', '-m', 'Vendor');
    expect(noticesOf(readSnapshot(gitFiles('HEAD', 'k8s', linked)))).toEqual([
      '[not-read] HEAD:k8s/out is a symbolic link out of the repository, so it is left out.',
      '[not-read] HEAD:k8s/vendor is a submodule, whose files are not in this commit and are left out.',
      '[not-read] HEAD:k8s/x.yaml is a symbolic link that leads nowhere, so it is left out.',
    ]);
    expect(refusal(() => gitFiles('HEAD', 'k8s/vendor/dist', linked)).message).toContain('is a submodule');
  });
});
