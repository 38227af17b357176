import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { run, sitewright } from '../../bench/command.js';
import { comparableObjects, differences, type ObjectsByCluster } from '../../bench/helm/compare.js';
import { prepareHelm, renderedObjects } from '../../bench/helm/render.js';
import { estateProject } from '../../bench/inputs/estate.js';
import { parseTree, type Manifest } from '../../bench/tree.js';
import { Workspace } from '../../bench/workspace.js';
import { describeWithJudges } from './harness/judges.js';

describeWithJudges("the benchmark's Helm chart", ['helm'], () => {
  let workspace: Workspace;
  let ours: ObjectsByCluster;
  let helms: ObjectsByCluster;

  beforeAll(() => {
    workspace = new Workspace();
    const [project, out] = [workspace.folder(estateProject(40)), workspace.folder()];
    run(workspace, sitewright(project, 'synth'));
    ours = comparableObjects(parseTree(join(project, 'dist')));
    run(workspace, prepareHelm(workspace, ours)(out, 2));
    helms = renderedObjects(out);
  });
  afterAll(() => workspace.remove());

  test('renders the same objects as the compiler', () => {
    expect(differences(ours, helms)).toEqual([]);
  });

  test('is compared on every kind that it has a template for', () => {
    expect([...new Set([...ours.values()].flat().map(({ kind }) => kind))].sort()).toEqual([
      'Deployment',
      'LimitRange',
      'Namespace',
      'NetworkPolicy',
      'PodDisruptionBudget',
      'ResourceQuota',
      'RoleBinding',
      'Service',
      'ServiceAccount',
    ]);
  });

  test.each<[string, (object: Manifest) => Manifest[]]>([
    ['left out', () => []],
    ['rendered twice', (object) => [object, object]],
    ['changed', (object) => [{ ...object, apiVersion: 'v0' }]],
  ])('would be found out if an object were %s', (_, damage) => {
    const [first, ...rest] = helms.get('a-prod')!;
    const damaged = new Map([...helms, ['a-prod', [...damage(first!), ...rest]]]);
    expect(differences(ours, damaged)).toEqual([expect.stringContaining(`${first!.kind} a-prod/`)]);
  });
});
