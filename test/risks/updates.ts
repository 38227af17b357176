import type { Json } from '../support/compile.js';
import { object } from './support.js';

/** An update, and whether the API server takes it. */
export type Update = readonly [title: string, verdict: 'fixed' | 'free', before: Json, after: Json];

const labels = { app: 'web', tier: 'front' };
const container = { name: 'web', image: 'registry.example/web:1' };
const pod = (spec: Json = {}) => ({ metadata: { labels }, spec: { containers: [container], ...spec } });
const requests = (storage: string) => ({ resources: { requests: { storage } } });
const claimSpec = (spec: Json = {}) => ({ accessModes: ['ReadWriteOnce'], ...requests('2Gi'), ...spec });
const claims = (spec: Json = {}, more: Json = {}) => ({
  volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec(spec), ...more }],
});
const jobPod = (spec: Json = {}) => ({ template: pod({ restartPolicy: 'Never', ...spec }) });

type Row = readonly [title: string, verdict: Update[1], before: Json, after: Json];

function ofKind(apiVersion: string, kind: string, base: Json, rows: readonly Row[]): Update[] {
  const make = (fields: Json) =>
    object(apiVersion, kind, base.spec ? { spec: { ...base.spec, ...fields } } : { ...base, ...fields });
  return rows.map(([title, verdict, before, after]) => [`${kind}: ${title}`, verdict, make(before), make(after)]);
}

const workload = { spec: { selector: { matchLabels: labels }, template: pod() } };
const role = (name: string) => ({ roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name } });
const balancer = (name: string) => ({ type: 'LoadBalancer', loadBalancerClass: `example.org/${name}` });
const external = { type: 'ExternalName', externalName: 'example.org' };
const onNode = (name: string) => ({
  nodeAffinity: {
    required: { nodeSelectorTerms: [{ matchExpressions: [{ key: 'node', operator: 'In', values: [name] }] }] },
  },
});

export const UPDATES: readonly Update[] = [
  ...['Deployment', 'ReplicaSet', 'DaemonSet', 'StatefulSet'].flatMap((kind) =>
    ofKind('apps/v1', kind, workload, [
      ['selector', 'fixed', {}, { selector: { matchLabels: { app: 'web' } } }],
      ['key order', 'free', {}, { selector: { matchExpressions: [], matchLabels: { tier: 'front', app: 'web' } } }],
      ['template', 'free', {}, { template: pod({ hostname: 'web' }) }],
    ]),
  ),
  ...ofKind('apps/v1', 'StatefulSet', workload, [
    ['serviceName', 'fixed', { serviceName: 'a' }, { serviceName: 'b' }],
    ['pod management', 'fixed', {}, { podManagementPolicy: 'Parallel' }],
    ['default pod management', 'free', {}, { podManagementPolicy: 'OrderedReady' }],
    ['history', 'free', {}, { revisionHistoryLimit: 3 }],
    ['a first claim', 'fixed', {}, claims()],
    ['a larger claim', 'fixed', claims(), claims(requests('3Gi'))],
    [
      'a claim spelt out',
      'free',
      claims(),
      claims({ volumeMode: 'Filesystem', ...requests('2048Mi') }, { apiVersion: 'v1', kind: 'PersistentVolumeClaim' }),
    ],
  ]),
  ...ofKind('batch/v1', 'Job', { spec: jobPod() }, [
    ['image', 'fixed', {}, jobPod({ containers: [{ ...container, image: 'registry.example/web:2' }] })],
    [
      'defaults',
      'free',
      {},
      jobPod({
        dnsPolicy: 'ClusterFirst',
        containers: [{ ...container, imagePullPolicy: 'IfNotPresent', resources: {} }],
      }),
    ],
    ['pull policy', 'fixed', {}, jobPod({ containers: [{ ...container, imagePullPolicy: 'Always' }] })],
    ['nodes', 'fixed', {}, jobPod({ nodeSelector: { a: 'b' } })],
    ['nodes while suspended', 'free', { suspend: true }, { suspend: true, ...jobPod({ nodeSelector: { a: 'b' } }) }],
    ['completions', 'fixed', {}, { completions: 2 }],
    ['default completions', 'free', {}, { completions: 1 }],
    ['parallelism alone', 'fixed', { completions: 2 }, { parallelism: 2 }],
    [
      'indexed completions',
      'free',
      { completionMode: 'Indexed', completions: 2, parallelism: 2 },
      { completionMode: 'Indexed', completions: 3, parallelism: 3 },
    ],
    ['completion mode', 'fixed', { completions: 2 }, { completions: 2, completionMode: 'Indexed' }],
    ['retries', 'free', {}, { backoffLimit: 1 }],
  ]),
  ...ofKind('batch/v1', 'CronJob', { spec: { schedule: '@daily', jobTemplate: { spec: jobPod() } } }, [
    ['template', 'free', {}, { jobTemplate: { spec: jobPod({ hostname: 'web' }) } }],
  ]),
  ...ofKind('v1', 'Pod', { spec: pod().spec }, [
    ['image', 'free', {}, { containers: [{ ...container, image: 'registry.example/web:2' }] }],
    ['arguments', 'fixed', {}, { containers: [{ ...container, args: ['a'] }] }],
  ]),
  ...ofKind('v1', 'Service', { spec: { selector: labels, ports: [{ port: 80 }] } }, [
    ['to headless', 'fixed', {}, { clusterIP: 'None' }],
    ['from headless', 'fixed', { clusterIP: 'None' }, {}],
    ['address', 'fixed', { clusterIP: '10.96.0.50' }, { clusterIP: '10.96.0.51' }],
    ['address left out', 'free', { clusterIP: '10.96.0.52' }, {}],
    ['external name to headless', 'free', external, { clusterIP: 'None' }],
    ['type', 'free', {}, balancer('a')],
    ['class', 'fixed', balancer('a'), balancer('b')],
    ['family', 'fixed', { ipFamilies: ['IPv4'] }, { ipFamilies: ['IPv6'] }],
  ]),
  ...ofKind('v1', 'PersistentVolumeClaim', { spec: claimSpec() }, [
    ['class', 'fixed', { storageClassName: 'a' }, { storageClassName: 'b' }],
    ['access modes', 'fixed', {}, { accessModes: ['ReadWriteMany'] }],
    ['volume mode', 'fixed', {}, { volumeMode: 'Block' }],
    ['volume', 'fixed', { volumeName: 'a' }, { volumeName: 'b' }],
    ['shrinking', 'fixed', {}, requests('2G')],
    ['the same size', 'free', {}, { volumeMode: 'Filesystem', ...requests('2048Mi') }],
  ]),
  ...ofKind(
    'v1',
    'PersistentVolume',
    { spec: { accessModes: ['ReadWriteOnce'], capacity: { storage: '1Gi' }, nfs: { server: 'a', path: '/' } } },
    [
      ['source', 'fixed', {}, { nfs: { server: 'b', path: '/' } }],
      ['node', 'fixed', onNode('a'), onNode('b')],
      ['a first node', 'free', {}, onNode('a')],
      ['reclaim policy', 'free', {}, { persistentVolumeReclaimPolicy: 'Delete' }],
    ],
  ),
  ...ofKind('v1', 'ConfigMap', { data: { a: 'b' } }, [
    ['data', 'free', {}, { immutable: true, data: { a: 'c' } }],
    ['sealed data', 'fixed', { immutable: true }, { immutable: true, data: { a: 'c' } }],
    ['unsealing', 'fixed', { immutable: true }, {}],
  ]),
  ...ofKind('v1', 'Secret', {}, [
    ['type', 'fixed', {}, { type: 'example.org/other' }],
    ['default type', 'free', {}, { type: 'Opaque' }],
    ['sealed data', 'fixed', { immutable: true, data: { a: 'Yg==' } }, { immutable: true, data: { a: 'Yw==' } }],
    [
      'the same data as text',
      'free',
      { immutable: true, data: { a: 'Yg==' } },
      { immutable: true, stringData: { a: 'b' } },
    ],
  ]),
  ...ofKind('v1', 'ResourceQuota', { spec: { hard: { pods: '100' } } }, [
    ['scopes', 'fixed', {}, { scopes: ['Terminating'] }],
  ]),
  ...['RoleBinding', 'ClusterRoleBinding'].flatMap((kind) =>
    ofKind('rbac.authorization.k8s.io/v1', kind, role('view'), [
      ['role', 'fixed', {}, role('edit')],
      ['subjects', 'free', {}, { subjects: [{ kind: 'User', name: 'ada' }] }],
    ]),
  ),
  ...ofKind('storage.k8s.io/v1', 'StorageClass', { provisioner: 'example.org/a' }, [
    ['provisioner', 'fixed', {}, { provisioner: 'example.org/b' }],
    ['parameters', 'fixed', {}, { parameters: { a: 'b' } }],
    ['reclaim policy', 'fixed', {}, { reclaimPolicy: 'Retain' }],
    ['binding', 'fixed', {}, { volumeBindingMode: 'WaitForFirstConsumer' }],
    [
      'defaults and expansion',
      'free',
      {},
      { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate', allowVolumeExpansion: true },
    ],
  ]),
  ...ofKind('storage.k8s.io/v1', 'CSIDriver', { spec: {} }, [
    ['attachment', 'fixed', {}, { attachRequired: false }],
    ['lifecycle', 'fixed', {}, { volumeLifecycleModes: ['Ephemeral'] }],
  ]),
  ...ofKind('scheduling.k8s.io/v1', 'PriorityClass', { value: 1 }, [
    ['value', 'fixed', {}, { value: 2 }],
    ['preemption', 'fixed', {}, { preemptionPolicy: 'Never' }],
  ]),
  ...ofKind('networking.k8s.io/v1', 'IngressClass', { spec: { controller: 'example.org/a' } }, [
    ['controller', 'fixed', {}, { controller: 'example.org/b' }],
  ]),
  ...ofKind('node.k8s.io/v1', 'RuntimeClass', { handler: 'a' }, [['handler', 'fixed', {}, { handler: 'b' }]]),
];
