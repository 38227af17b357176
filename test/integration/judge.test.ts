import { expect, test } from '@jest/globals';
import { useApiServer } from './harness/api-server.js';
import { useScratchFolders } from './harness/files.js';
import { judgeCluster, type JudgeOptions } from './harness/judge-cluster.js';
import { CLUSTER_JUDGES, describeWithJudges } from './harness/judges.js';

/** Paths start at the cluster's folder. A list is a file of several objects, and `undefined` removes a file. */
type Files = Record<string, object | object[] | undefined>;

/** Stands for a namespace that is new for each tree, so that all of them can share one server. */
const NAMESPACE = 'NAMESPACE';

function object(apiVersion: string, kind: string, name: string, fields: object = {}): object {
  return { apiVersion, kind, metadata: { name, namespace: NAMESPACE }, ...fields };
}

function layer(name: string, spec: object = {}): object {
  const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
  return object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, {
    metadata: { name, namespace: 'flux-system' },
    spec: { interval: '10m', path: `./dist/paris/namespaces/${name}`, prune: true, sourceRef, ...spec },
  });
}

function podTemplate(spec: object = {}): object {
  const hardened = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
  const containers = [{ name: 'web', image: 'registry.example/web:1', securityContext: hardened }];
  const securityContext = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } };
  return { metadata: { labels: { app: 'web' } }, spec: { containers, securityContext, ...spec } };
}

function deployment(spec: object = {}): object {
  const selector = { matchLabels: { app: 'web' } };
  return object('apps/v1', 'Deployment', 'web', { spec: { selector, template: podTemplate(), ...spec } });
}

function policy(rule: object = { fromEntities: ['world'] }): object {
  return object('cilium.io/v2', 'CiliumNetworkPolicy', 'web', { spec: { endpointSelector: {}, ingress: [rule] } });
}

const namespace = object('v1', 'Namespace', NAMESPACE, {
  metadata: { name: NAMESPACE, labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
});
const settings = object('v1', 'ConfigMap', 'settings');
const encrypted = object('v1', 'Secret', 'key', {
  data: { key: 'ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]' },
  sops: { mac: 'ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]' },
});

const LAYERS = 'flux/layers.yaml';
const KUSTOMIZATION = 'namespaces/shop/kustomization.yaml';
const OBJECTS = 'namespaces/shop/objects.yaml';
const shopWith = (...objects: object[]): Files => ({ [OBJECTS]: [namespace, ...objects] });

const SOUND: Files = {
  [LAYERS]: layer('shop'),
  [KUSTOMIZATION]: { resources: ['objects.yaml'] },
  ...shopWith(deployment(), policy()),
};

const cronJob = object('batch/v1', 'CronJob', 'report', {
  spec: {
    schedule: '0 0 * * *',
    jobTemplate: { spec: { template: podTemplate({ restartPolicy: 'Never', hostPID: true }) } },
  },
});

// A name, what differs from the sound tree, and the one problem that this causes.
const FAULTS: [string, Files, RegExp][] = [
  ['a misspelt field', shopWith(deployment({ replica: 2 })), /^shop: Deployment .*replica: field not declared/],
  ['a misspelt field of a CRD', shopWith(policy({ fromEntity: ['world'] })), /fromEntity: field not declared/],
  ['a value outside a CRD’s enum', shopWith(policy({ fromEntities: ['wrold'] })), /Unsupported value: "wrold"/],
  ['a misspelt field in flux/', { [LAYERS]: layer('shop', { prun: true }) }, /^flux-system: .*prun: field not/],
  ['a kind that nothing serves', shopWith(object('cilium.io/v9', 'CiliumNetworkPolicy', 'web')), /nor any CRD serves/],
  [
    'a Pod that Pod Security refuses',
    shopWith(deployment({ template: podTemplate({ securityContext: { runAsNonRoot: true } }) })),
    /Deployment .*its Pod: .*violates PodSecurity "restricted.*seccompProfile/,
  ],
  ['a refused Pod of a CronJob', shopWith(cronJob), /CronJob .*its Pod: .*violates PodSecurity .*hostPID/],
  [
    'a Pod whose account is missing',
    shopWith(deployment({ template: podTemplate({ serviceAccountName: 'web' }) })),
    /its Pod: .*serviceaccount "web" not found/,
  ],
  ['a deprecated API', shopWith(object('v1', 'Endpoints', 'web')), /warning: v1 Endpoints is deprecated/],
  ['a missing Namespace', { [OBJECTS]: settings }, /no layer creates its Namespace/],
  ['an object with no namespace', shopWith({ ...settings, metadata: { name: 'settings' } }), /has no namespace/],
  ['an encrypted Secret without decryption', shopWith(encrypted), /spec.decryption is not set/],
  ['a missing path', { [LAYERS]: [layer('shop'), layer('gone')] }, /^gone: spec.path .* is not a folder/],
  ['a path outside the repository', { [LAYERS]: [layer('shop'), layer('up', { path: '..' })] }, /^up: spec.path/],
  [
    'a dangling dependsOn',
    { [LAYERS]: layer('shop', { dependsOn: [{ name: 'cilium' }] }) },
    /^shop: depends on flux-system\/cilium, which does not exist/,
  ],
  ['a cycle of dependsOn', { [LAYERS]: layer('shop', { dependsOn: [{ name: 'shop' }] }) }, /cycle: shop -> shop/],
  [
    'an object in two layers',
    { [LAYERS]: [layer('shop'), layer('twin')], 'namespaces/twin/policy.yaml': policy() },
    /^twin: CiliumNetworkPolicy .* is also in layer shop/,
  ],
  ['a file that no layer lists', { 'namespaces/shop/extra.yaml': settings }, /extra.yaml: no layer reaches/],
  [
    'a bootstrap file that a layer lists',
    { [KUSTOMIZATION]: { resources: ['objects.yaml', '../../bootstrap/a.yaml'] }, 'bootstrap/a.yaml': settings },
    /must never be applied/,
  ],
  [
    'a file name that Flux drops',
    {
      [KUSTOMIZATION]: { resources: ['objects.yaml', 'cloudbuild.yaml'] },
      'namespaces/shop/cloudbuild.yaml': settings,
    },
    /Flux drops files of this name/,
  ],
  ['a workload in flux/', { 'flux/settings.yaml': settings }, /does not belong in flux\//],
  ['a field that it cannot follow', { [LAYERS]: layer('shop', { namePrefix: 'a' }) }, /does not model spec.namePrefix/],
];

describeWithJudges('the judge of a cluster', CLUSTER_JUDGES, () => {
  const server = useApiServer();
  const scratch = useScratchFolders();
  let trees = 0;

  function judge(changes: Files, options: JudgeOptions = {}) {
    const name = `shop-${++trees}`;
    const files = Object.entries({ ...SOUND, ...changes }).map(([path, objects]) => {
      const documents = objects && [objects].flat().map((each) => `${JSON.stringify(each)}\n`);
      return [`dist/paris/${path}`, documents?.join('---\n').replaceAll(NAMESPACE, name)];
    });
    return judgeCluster(scratch(Object.fromEntries(files)), 'dist/paris', { server, ...options });
  }

  test('accepts a sound tree, and lists what it judged', async () => {
    expect(await judge({})).toEqual({
      problems: [],
      applied: [
        `Namespace shop-${trees}`,
        'Kustomization flux-system/shop',
        `Deployment shop-${trees}/web`,
        `CiliumNetworkPolicy shop-${trees}/web`,
      ],
      admitted: [`Deployment shop-${trees}/web`],
    });
  });

  test.each(FAULTS)('refuses %s', async (_name, changes, problem) => {
    expect((await judge(changes)).problems).toEqual([expect.stringMatching(problem)]);
  });

  test.each<[string, Files, RegExp]>([
    ['an empty flux/', { [LAYERS]: undefined }, /flux\/ holds nothing to apply/],
    ['a listed file that is missing', { [OBJECTS]: undefined }, /lists "objects.yaml", which is not in the repository/],
    ['an object twice in one layer', shopWith(settings, settings), /^shop: kustomize failed/],
  ])('cannot build %s', async (_name, changes, problem) => {
    expect((await judge(changes)).problems[0]).toMatch(problem);
  });

  test('accepts an encrypted Secret in a layer that decrypts', async () => {
    const decryption = { provider: 'sops', secretRef: { name: 'sops-age' } };
    expect((await judge({ [LAYERS]: layer('shop', { decryption }), ...shopWith(encrypted) })).problems).toEqual([]);
  });

  test('accepts a namespace that it is told exists', async () => {
    const changes = { [OBJECTS]: { ...settings, metadata: { name: 'settings', namespace: 'legacy' } } };
    expect((await judge(changes, { existingNamespaces: ['legacy'] })).problems).toEqual([]);
  });

  test('judges a custom object by the CRD that the tree brings', async () => {
    const openAPIV3Schema = { type: 'object', properties: { size: { type: 'integer' } } };
    const crd = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', '', {
      metadata: { name: 'widgets.example.com' },
      spec: {
        group: 'example.com',
        names: { kind: 'Widget', plural: 'widgets' },
        scope: 'Namespaced',
        versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }],
      },
    });
    const widget = (name: string, fields: object) => object('example.com/v1', 'Widget', name, fields);
    const { problems } = await judge(shopWith(widget('right', { size: 1 }), widget('wrong', { sise: 1 }), crd));
    expect(problems).toEqual([expect.stringMatching(/Widget .*wrong: .*sise: field not declared/)]);
  });
});
