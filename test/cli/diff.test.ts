import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { beforeAll, expect, test } from '@jest/globals';
import { BIN, environment, GOOD, Project, projectWith, STACK_FRAME } from './project.js';

const WITH_FLOW = GOOD.replace('include: [web]', "include: [web, allow({ from: shop, to: web, reason: 'Peers' })]");

function git({ root }: Project, ...args: string[]): string {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.org', '-c', 'commit.gpgsign=false'];
  const { status, stdout, stderr } = spawnSync('git', [...identity, ...args], { cwd: root, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

function commit(project: Project, tag: string): void {
  git(project, 'add', '--all');
  git(project, 'commit', '--quiet', '--message', tag);
  git(project, 'tag', tag);
}

function openedIn(project: Project, ...args: string[]): string[] {
  const { status, stdout } = project.run('diff', ...args, '--format', 'json');
  const { opened, closed } = JSON.parse(stdout);
  expect({ status, closed }).toEqual({ status: 0, closed: [] });
  return opened.map(({ from, to }: { from: string; to: string }) => `${from} -> ${to}`);
}

const OPENED = ['paris/shop/web -> paris/shop/web', 'paris/shop/* -> paris/shop/web'];
const project = projectWith(GOOD);

beforeAll(() => {
  git(project, 'init', '--quiet', '--initial-branch', 'main');
  commit(project, 'source-only');
  project.run('synth');
  commit(project, 'compiled');
  git(project, 'checkout', '--quiet', '-b', 'change');
  project.write('sites/index.ts', WITH_FLOW);
  project.run('synth');
  commit(project, 'changed');
});

test('takes refs, REF:PATH and folders, and touches nothing', () => {
  project.write('notes.txt', 'Not committed');
  const state = () => [
    git(project, 'status', '--porcelain', '--branch'),
    git(project, 'stash', 'list'),
    git(project, 'worktree', 'list'),
  ];
  const before = state();
  for (const args of [['main'], ['main', 'change'], ['main:dist', 'dist'], ['main...change', './dist/']]) {
    expect(openedIn(project, ...args)).toEqual(OPENED);
  }
  expect(state()).toEqual(before);
});

test('reads REF:PATH as git does, and says how to give a range', () => {
  const below = (...args: string[]) =>
    spawnSync(process.execPath, [BIN, 'diff', ...args], { cwd: project.path('sites'), encoding: 'utf8' });
  for (const base of ['main:dist', 'main:../dist', 'main'])
    expect(below(base, '../dist').stdout).toContain('2 flows opened, 0 closed.');
  expect(below('main..change')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('two arguments: main change'),
  });
});

test('a policy that people put beside the Flux Kustomizations is warned of', () => {
  const edited = projectWith(GOOD);
  edited.run('synth');
  const policy =
    'apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: { name: hot, namespace: shop }\nspec: { ingress: [{}] }\n';
  edited.write('dist/paris/flux/hotfix.yaml', policy);
  edited.write('dist/paris/flux/flux-system/gotk-components.yaml', policy);
  edited.write('dist/paris/flux/alerts.yaml', policy.replace('NetworkPolicy', 'Alert'));
  expect(edited.json('synth')).toMatchObject({
    status: 0,
    diagnostics: [{ code: 'unverified-file', file: 'dist/paris/flux/hotfix.yaml' }],
  });
});

test('takes a base with no dist/ as empty, and says so', () => {
  expect(openedIn(project, 'source-only')).toEqual(expect.arrayContaining(OPENED));
  expect(project.run('diff', 'source-only').stderr).toBe('source-only:dist holds no manifests.\n');
});

test('refuses a path that neither side has', () => {
  expect(project.run('diff', 'main', 'change', '--path', 'dsit')).toMatchObject({ status: 2, stdout: '' });
});

test('in a shallow clone, gives the command that makes it work', () => {
  const clone = new Project();
  git(clone, 'clone', '--quiet', '--depth', '1', '--branch', 'change', `file://${project.root}`, '.');
  const { status, stderr } = clone.run('diff', 'origin/main');
  expect(status).toBe(2);
  expect(stderr).not.toMatch(STACK_FRAME);
  git(clone, ...stderr.match(/Run: git (.*)/)![1].split(' '));
  expect(openedIn(clone, 'origin/main')).toEqual(OPENED);
});

test('flows reads a pipe, and stops when its reader leaves', async () => {
  const pod = (index: number) =>
    JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: `p${index}` }, spec: {} });
  const child = spawn(process.execPath, [BIN, 'flows', '-', '--format', 'json'], { env: environment() });
  // Four hundred million flows, which no test could wait for.
  child.stdin.end(Array.from({ length: 20_000 }, (_, index) => pod(index)).join('\n---\n'));
  const [first] = await once(child.stdout, 'data');
  child.stdout.destroy();
  expect(String(first)).toMatch(/^{\n {2}"flows": \[\n {4}{"from":"cidr:0.0.0.0\/0","to":"default\/p0"/);
  expect(await once(child, 'exit')).toEqual([0, null]);
});
