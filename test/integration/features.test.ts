import { beforeAll, describe, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { handlesIn, recordOf } from '../../src/model/handle.js';
import { appShape } from '../../src/model/schema/app.js';
import type { Json, Output } from '../support/compile.js';
import { everyFeature } from './features/index.js';
import { MANIFESTS } from './features/manifests.js';
import { ciliumReleaseProblems } from './harness/cilium-values.js';
import { filesUnder, useScratchFolders } from './harness/files.js';
import { judgeCluster } from './harness/judge-cluster.js';
import { CLUSTER_JUDGES, describeWithJudges } from './harness/judges.js';
import { build } from './harness/kustomize.js';
import { publishFleet } from './harness/published.js';

const PATH = 'clusters/generated';
const scratch = useScratchFolders();
let repository: string;
let output: Output;

beforeAll(() => {
  repository = scratch(MANIFESTS);
  output = publishFleet(everyFeature(repository, PATH), repository, PATH);
});

describe('a fleet with every feature', () => {
  test('compiles without a warning', () => {
    expect(output.warnings).toEqual([]);
  });

  test('uses every prop of an app, so a new one must be added to it', () => {
    const apps = handlesIn(recordOf(everyFeature(repository, PATH)).props).filter(({ kind }) => kind === 'app');
    const given = apps.map((app): Json => recordOf(app).props).flatMap((props) => [props, ...(props.overrides ?? [])]);
    expect(Object.keys(appShape).filter((prop) => !given.some((props) => prop in props))).toEqual([]);
  });

  test('copies each manifest byte for byte', () => {
    const copies = filesUnder(join(repository, PATH)).filter((file) => file.includes('wiki.manifest.'));
    const hex = (content: string | Buffer) => Buffer.from(content).toString('hex');
    expect(copies.map((file) => hex(readFileSync(file))).sort()).toEqual(Object.values(MANIFESTS).map(hex).sort());
  });
});

describeWithJudges('a fleet with every feature, on a real API server', CLUSTER_JUDGES, () => {
  const shop = ['CronJob shop/report', 'Deployment shop/scaled', 'Deployment shop/web', 'StatefulSet shop/db'];
  const stock = ['CronJob stock/stock-nested-tidy', 'Deployment stock/stock-server'];
  const [catalogue, exporter] = ['Deployment shop/catalogue', 'DaemonSet agents/exporter'];
  const workloads = {
    alpha: [...shop, ...stock, catalogue, exporter, 'CronJob shop/auditor', 'Deployment legacy/wiki'],
    beta: [...shop, catalogue],
    gamma: ['Deployment borrowed/kiosk'],
    delta: [exporter, 'Deployment quotes-staging/pricer'],
    plain: [...shop, ...stock, 'Deployment quotes-dev/mock', 'Deployment quotes-dev/pricer'],
  };

  test.each(Object.entries(workloads))('%s is applied whole, and every Pod is admitted', async (cluster, expected) => {
    const existingNamespaces = cluster === 'gamma' ? ['borrowed'] : [];
    const { problems, admitted } = await judgeCluster(repository, join(PATH, cluster), { existingNamespaces });
    expect(problems).toEqual([]);
    expect(admitted.toSorted()).toEqual(expected.toSorted());
  });
});

describeWithJudges('a fleet with every feature, against the Cilium chart', ['upstream'], () => {
  test.each(['alpha', 'beta', 'delta'])('%s sets only known values, the same before Flux as after', (cluster) => {
    expect(output.files.has(`${cluster}/bootstrap/cilium-values.yaml`)).toBe(true);
    expect(ciliumReleaseProblems(join(repository, PATH, cluster))).toEqual([]);
  });
});

describeWithJudges('copied manifests, as kustomize builds them', ['kustomize'], () => {
  let built: Map<string, Json>;
  beforeAll(() => {
    const { manifests } = build([join(repository, PATH, 'alpha/namespaces/legacy')]);
    const idOf = ({ kind, metadata }: Json) => `${kind} ${metadata.namespace ?? ''}/${metadata.name}`;
    built = new Map(manifests.map(({ object }) => [idOf(object), object]));
  });

  test("are in the app's namespace, unless they name another or have none", () => {
    expect([...built.keys()].sort()).toEqual([
      'CiliumNetworkPolicy legacy/app-wiki',
      'ClusterRole /wiki',
      'ConfigMap legacy/dumped',
      'ConfigMap legacy/exported',
      'ConfigMap legacy/listed',
      'ConfigMap legacy/named-like-ci',
      'ConfigMap legacy/nested',
      'ConfigMap legacy/windows',
      'CustomResourceDefinition /pages.wiki.example',
      'Deployment legacy/wiki',
      'Namespace /legacy',
      'Namespace /wiki-jobs',
      'Page legacy/home',
      'PersistentVolume /wiki',
      'PersistentVolumeClaim legacy/annotated',
      'PersistentVolumeClaim legacy/bare',
      'PersistentVolumeClaim legacy/blank',
      'PersistentVolumeClaim legacy/placed',
      'PersistentVolumeClaim operators/bare',
      'Role default/wiki-a',
      'Role legacy/wiki.a',
      'Role legacy/wiki:read(all)+[x]',
      'RoleBinding legacy/wiki',
      'Secret legacy/wiki',
      'ServiceAccount legacy/wiki',
    ]);
  });

  test('are never pruned if they hold data, unless they say otherwise', () => {
    const kept = { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' };
    const annotated = [...built].flatMap(([id, { metadata }]) =>
      metadata.annotations && !id.startsWith('Cilium') ? [[id, metadata.annotations]] : [],
    );
    expect(Object.fromEntries(annotated)).toEqual({
      'CustomResourceDefinition /pages.wiki.example': kept,
      'Namespace /legacy': kept,
      'Namespace /wiki-jobs': kept,
      'PersistentVolume /wiki': kept,
      'PersistentVolumeClaim legacy/annotated': { ...kept, owner: 'wiki' },
      'PersistentVolumeClaim legacy/bare': kept,
      'PersistentVolumeClaim legacy/blank': kept,
      'PersistentVolumeClaim legacy/placed': kept,
    });
  });

  test('keep their meaning through the patch', () => {
    const { metadata, spec } = built.get('Deployment legacy/wiki').spec.template;
    expect(metadata.labels).toEqual({ app: 'wiki', tier: 'back' });
    expect(spec.containers[0].args).toEqual(['${HOME}', '$${ESCAPED}', 'on', '0o17']);
    expect(spec.volumes[0].secret.defaultMode).toBe(0o440);
    expect(built.get('ConfigMap legacy/windows').data).toEqual({ 'run.sh': 'echo "${GREETING:-hello}"\nexit 0\n' });
    expect(built.get('Secret legacy/wiki')).toMatchObject({
      stringData: { token: 'ENC[AES256_GCM,data:c3RhbmQ=,iv:aW4=,tag:dGFn,type:str]' },
      sops: { lastmodified: '2030-01-01T00:00:00Z', mac: 'ENC[AES256_GCM,data:bWFj,iv:aW4=,tag:dGFn,type:str]' },
    });
  });
});
