import fs from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { Project } from '../cli/project.js';
import { copyOfEstate, LONG } from '../estate/support.js';
import { filesUnder, isYaml } from './harness/files.js';
import { judgeCluster } from './harness/judge-cluster.js';
import { CLUSTER_JUDGES, describeWithJudges } from './harness/judges.js';

const GROUPS = ['a', 'b', 'c', 'd'];

/** Only production has disruption budgets, and `identity-1` has the hub that other groups call. */
const SAMPLE = { cluster: 'dist/c-prod', namespaces: ['identity-1-preprod', 'identity-1-prod', 'identity-2-prod'] };

const project = copyOfEstate();
let compiled: ReturnType<Project['json']>;

// The only place where the suite writes the whole estate.
beforeAll(() => {
  compiled = project.json('synth');
}, LONG);

/** The kind of each object that Flux applies from a cluster's folder. */
function kindsIn(cluster: string): string[] {
  return ['flux', 'platform', 'namespaces']
    .flatMap((part) => filesUnder(join(cluster, part)))
    .filter((file) => isYaml(file) && !file.endsWith('/kustomization.yaml'))
    .flatMap((file) => fs.readFileSync(file, 'utf8').match(/(?<=^kind: )\w+$/gm) ?? []);
}

test('the whole estate compiles and is verified, without a diagnostic', () => {
  expect(compiled).toMatchObject({ status: 0, stderr: '', diagnostics: [] });
  expect(project.list('dist')).toEqual([
    '.sitewright',
    'CODEOWNERS.fragment',
    ...GROUPS.flatMap((group) => [`${group}-nonprod`, `${group}-prod`]),
    'sandbox',
  ]);
});

test('each of four environments has all 2,500 apps on its class of cluster, and each branch a namespace of them', () => {
  const counts: Record<string, number> = {};
  for (const file of filesUnder(project.path('dist'))) {
    const [, cluster, environment] =
      /\/[a-d]-(\w+)\/namespaces\/[a-z]+-\d+-([^/]+)\/[^/]+\.app\.yaml$/.exec(file) ?? [];
    if (cluster) counts[`${cluster}: ${environment}`] = (counts[`${cluster}: ${environment}`] ?? 0) + 1;
  }
  expect(counts).toEqual({
    'nonprod: dev': 2500,
    'nonprod: staging': 2500,
    'nonprod: feature-faceted-search': 25,
    'nonprod: feature-instant-refunds': 25,
    'nonprod: feature-lockers': 25,
    'nonprod: fix-session-expiry': 25,
    'prod: preprod': 2500,
    'prod: prod': 2500,
  });
});

describeWithJudges('a sample of the estate on a real API server', CLUSTER_JUDGES, () => {
  test('is applied whole, with every kind that the estate has, and every Pod is admitted', async () => {
    const sample = new Project();
    for (const part of SAMPLE.namespaces.flatMap((name) => [`flux/ns-${name}.yaml`, `namespaces/${name}`])) {
      const path = join(SAMPLE.cluster, part);
      fs.cpSync(project.path(path), sample.path(path), { recursive: true });
    }

    const { problems, applied, admitted } = await judgeCluster(sample.root, SAMPLE.cluster);
    expect(problems).toEqual([]);

    const kinds = applied.map((object) => object.split(' ')[0]);
    expect(kinds.toSorted()).toEqual(kindsIn(sample.path(SAMPLE.cluster)).sort());
    expect(new Set(kinds)).toEqual(
      new Set(project.list('dist').flatMap((name) => kindsIn(project.path(`dist/${name}`)))),
    );
    expect(applied).toEqual(
      expect.arrayContaining([
        'ResourceQuota identity-1-prod/sitewright-quota',
        'LimitRange identity-1-prod/sitewright-limits',
        'RoleBinding identity-1-prod/sitewright-owner-view',
        'Service identity-1-prod/accounts-external',
      ]),
    );
    expect(admitted).toEqual(applied.filter((object) => object.startsWith('Deployment ')));
    expect(admitted).toHaveLength(75);
  });
});
