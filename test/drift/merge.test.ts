import { spawnSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { app, type AppProps } from 'sitewright';
import { environment, Project, projectWith } from '../cli/project.js';
import { east, image, shop, west } from '../support/fleet.js';
import { treeOf } from './support.js';

function git({ root }: Project, ...args: string[]): void {
  const user = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  const { status, stdout, stderr } = spawnSync('git', [...user, ...args], {
    cwd: root,
    env: environment(),
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`git ${args.join(' ')}: ${stdout}${stderr}`);
}

test('two branches that override different apps merge into the tree that synth writes', () => {
  const project = projectWith(`import { app, cluster, fleet, namespace } from 'sitewright';
const [east, west] = ['east', 'west'].map((name) => cluster({ name, kubernetes: '1.34.3' }));
const common = { namespace: namespace({ name: 'shop', clusters: [east, west] }), image: '${image}' };
const db = app({ ...common, name: 'db' });

const web = app({ ...common, name: 'web' });
export default fleet({ name: 'demo', include: [db, web] });
`);
  const commit = (): void => {
    expect(project.run('synth').status).toBe(0);
    git(project, 'add', '.');
    git(project, 'commit', '-qm', 'Change');
  };
  git(project, 'init', '-qb', 'base');
  commit();
  for (const name of ['db', 'web']) {
    git(project, 'checkout', '-qb', name, 'base');
    const overridden = `name: '${name}', overrides: [{ clusters: [west], reason: 'r', replicas: 2 }]`;
    project.write('sites/index.ts', project.read('sites/index.ts').replace(`name: '${name}'`, overridden));
    commit();
  }
  git(project, 'merge', '-qm', 'Merge', 'db');
  expect(project.json('drift')).toMatchObject({ status: 0, diagnostics: [] });
  expect(project.run('synth', '--check').status).toBe(0);
});

/** Undefined for an app that is not there. */
type State = Partial<AppProps> | undefined;

const overridden = (replicas: number): State => ({ overrides: [{ clusters: [west], reason: 'r', replicas }] });
const alone = (tag: number): State => ({ clusters: [east], image: `x:${tag}` });
const EDITS: [State, State][] = [
  [{}, overridden(2)],
  [overridden(2), {}],
  [overridden(2), overridden(3)],
  [{}, alone(1)],
  [alone(1), alone(2)],
];

test.each([
  ['web', 'web-api'],
  ['web-api', 'web'],
])('the facts merge when %s is changed, and %s is changed, added or removed', (...names) => {
  const project = new Project();
  const factsOf = (...states: State[]): string =>
    treeOf(states.flatMap((props, at) => (props ? [app({ name: names[at], namespace: shop, image, ...props })] : [])))
      .facts;
  const others: [State, State][] = [...EDITS, [undefined, overridden(2)], [alone(1), undefined]];
  for (const [before, after] of EDITS) {
    for (const [otherBefore, otherAfter] of others) {
      project.write('base', factsOf(before, otherBefore));
      project.write('ours', factsOf(after, otherBefore));
      project.write('theirs', factsOf(before, otherAfter));
      git(project, 'merge-file', 'ours', 'base', 'theirs');
      expect(project.read('ours')).toBe(factsOf(after, otherAfter));
    }
  }
});
