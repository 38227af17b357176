import { describe, expect, test } from '@jest/globals';
import {
  cnp,
  controller,
  DB,
  DB_ENDPOINT,
  deployment,
  knp,
  metadataOf,
  namespace,
  pod,
  template,
} from '../manifests.js';
import { calleesOf, callersOf, codesOf, flowsOf, type Document } from '../support.js';

const TEMPLATE = template('shop/tool');

const admitting = (labels: string) => knp(`${DB}, ingress: [{from: [{podSelector: {matchLabels: {${labels}}}}]}]`);
const callers = (...documents: Document[]) => callersOf('shop/db', [deployment('shop/db'), ...documents]);
const workload = (apiVersion: string, kind: string, spec: object = { template: TEMPLATE }) => ({
  apiVersion,
  kind,
  metadata: { ...metadataOf('shop/tool'), labels: { app: 'not-the-pod' } },
  spec,
});

describe('a workload is selected by the labels of its pods', () => {
  test.each<[string, object]>([
    ['Pod', pod('shop/tool')],
    ['ReplicationController', workload('v1', 'ReplicationController')],
    ['Deployment', workload('apps/v1', 'Deployment')],
    ['Deployment of the old group', workload('extensions/v1beta1', 'Deployment')],
    ['Deployment scaled to zero', workload('apps/v1', 'Deployment', { replicas: 0, template: TEMPLATE })],
    ['ReplicaSet', workload('apps/v1', 'ReplicaSet')],
    ['StatefulSet', workload('apps/v1', 'StatefulSet')],
    ['DaemonSet', workload('apps/v1', 'DaemonSet')],
    ['Job', workload('batch/v1', 'Job')],
    ['CronJob', workload('batch/v1', 'CronJob', { jobTemplate: { spec: { template: TEMPLATE } } })],
    ['Rollout', workload('argoproj.io/v1alpha1', 'Rollout')],
    ['DeploymentConfig', workload('apps.openshift.io/v1', 'DeploymentConfig')],
    ['List', { apiVersion: 'v1', kind: 'List', items: [pod('shop/tool')] }],
    [
      'PodList',
      { apiVersion: 'v1', kind: 'PodList', items: [{ ...pod('shop/tool'), apiVersion: undefined, kind: undefined }] },
    ],
  ])('%s', (_, object) => {
    expect(callers(object, admitting('app: tool'))).toEqual(['shop/tool all']);
    expect(callers(object, admitting('app: not-the-pod'))).toEqual([]);
  });

  test.each([
    ['Job', 'batch/v1', 'batch.kubernetes.io/job-name: tool', true],
    ['Job', 'batch/v1', 'job-name: tool', true],
    ['StatefulSet', 'apps/v1', 'statefulset.kubernetes.io/pod-name: tool-1', true],
    ['StatefulSet', 'apps/v1', 'apps.kubernetes.io/pod-index: "2"', false],
  ])('a %s (%s) of two pods has %s: %s', (kind, apiVersion, label, has) => {
    const object = workload(apiVersion, kind, { replicas: 2, template: TEMPLATE });
    expect(callers(object, admitting(label))).toEqual(has ? ['shop/tool all'] : []);
  });

  test('without a namespace, it and its policy are in default', () => {
    const unplaced = { ...deployment('shop/db'), metadata: { name: 'db' } };
    expect(flowsOf([unplaced, knp(DB).replace('"namespace":"shop",', '')])).toEqual([
      'default/db -> cidr:0.0.0.0/0 all',
    ]);
  });

  test("a sidecar's ports have names, and an init container's do not", () => {
    const initContainers = [
      { name: 'proxy', restartPolicy: 'Always', ports: [{ name: 'proxy', containerPort: 15001 }] },
      { name: 'setup', ports: [{ name: 'setup', containerPort: 9000 }] },
    ];
    const policy = knp(`${DB}, ingress: [{ports: [{port: proxy}, {port: setup}]}]`);
    expect(callersOf('shop/db', [deployment('shop/db', { spec: { initContainers } }), policy])).toEqual([
      'cidr:0.0.0.0/0 TCP/15001',
    ]);
  });
});

describe('a Pod is named', () => {
  test.each<[string, object[], string]>([
    ['after its controller', [controller('tool-5d8f')], 'tool-5d8f'],
    ['after the owner that is its controller', [{ kind: 'ConfigMap', name: 'a' }, controller('tool', 'Job')], 'tool'],
    ['after itself if no owner is a controller', [{ kind: 'ReplicaSet', name: 'a', controller: false }], 'tool-x'],
    ['after itself if a Node controls it', [controller('node-1', 'Node')], 'tool-x'],
  ])('%s', (_, owners, name) => {
    expect(callers(pod('shop/tool-x', { labels: {} }, ...owners), admitting(''))).toEqual([`shop/${name} all`]);
  });
});

describe('the Pods of one owner', () => {
  const member = (role: string, containerPort: number) =>
    pod(`shop/db-${role}`, { labels: { role }, ports: [{ name: 'sql', containerPort }] }, controller('db'));
  const PODS = [member('primary', 1), member('replica', 2), deployment('shop/web')];
  const guard = (role: string, rule: string) =>
    knp(`podSelector: {matchLabels: {role: ${role}}}, ingress: [${rule}]`, `shop/${role}`);
  const fromWeb = (port: number | string) =>
    `{from: [{podSelector: {matchLabels: {app: web}}}], ports: [{port: ${port}}]}`;

  test('are one peer, which has what any of them has', () => {
    const policies = [guard('primary', fromWeb('sql')), guard('replica', fromWeb('sql'))];
    expect(callersOf('shop/db', [...PODS, ...policies])).toEqual(['shop/web TCP/1-2']);
  });

  test('do not join egress to one with ingress at another', () => {
    const toReplica = knp(
      'podSelector: {matchLabels: {app: web}}, egress: [{to: [{podSelector: {matchLabels: {role: replica}}}]}]',
    );
    expect(callersOf('shop/db', [...PODS, toReplica, guard('primary', fromWeb(80)), guard('replica', '')])).toEqual([]);
  });
});

describe("a pod on its node's network", () => {
  const agent = deployment('shop/agent', { spec: { hostNetwork: true } });

  test('is an ordinary pod without Cilium', () => {
    expect(callers(agent, admitting('app: agent'))).toEqual(['shop/agent all']);
    expect(codesOf([agent, admitting('app: agent')])).toEqual(['host-network-pod']);
  });

  test('is its node under Cilium', () => {
    const policy = cnp(`${DB_ENDPOINT}, ingress: [{fromEndpoints: [{}]}, {fromEntities: [remote-node]}]`);
    expect(callers(agent, policy)).toEqual(['entity:remote-node all']);
    expect(codesOf([agent, policy])).toEqual(['host-network-pod']);
  });

  test('needs no warning where there is no policy', () => expect(codesOf([agent])).toEqual([]));
});

describe('--all', () => {
  const all = (peer: string) =>
    callersOf('shop/db', [deployment('shop/db'), knp(`${DB}, ingress: [{from: [${peer}]}]`)], { all: true });

  test.each([
    ['a flow to itself', `{${DB}}`, ['shop/db']],
    ['the unseen pods of a namespace', '{podSelector: {}}', ['shop/*', 'shop/db']],
    ['those of unseen namespaces', '{namespaceSelector: {}}', ['*/*', 'shop/*', 'shop/db']],
    ['a selector that matches no visible pod', '{podSelector: {matchLabels: {app: web}}}', ['shop/*[app=web]']],
    [
      'a namespace that only a policy names',
      '{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ops}}}',
      ['ops/*'],
    ],
    ['namespaces by label', '{namespaceSelector: {matchLabels: {team: ops}}}', ['*/*[in namespaces with team=ops]']],
  ])('shows %s', (_, peer, expected) => expect(all(peer)).toEqual(expected.map((name) => `${name} all`)));

  test('puts unseen pods in the same namespace, whatever the order of the manifests', () => {
    const peer = '{namespaceSelector: {matchLabels: {team: a}}, podSelector: {matchLabels: {app: x}}}';
    const teams = ['lab', 'ops'].flatMap((name) => [namespace(name, { team: 'a' }), deployment(`${name}/tool`)]);
    const source = [deployment('shop/db'), ...teams, knp(`${DB}, ingress: [{from: [${peer}]}]`)];
    for (const each of [source, source.toReversed()]) {
      expect(callersOf('shop/db', each, { all: true })).toEqual(['lab/*[app=x] all']);
    }
  });

  test("gives the unseen resolver CoreDNS's port names", () => {
    const policy = knp(`${DB}, egress: [{to: [{namespaceSelector: {}}], ports: [{port: dns, protocol: UDP}]}]`);
    expect(calleesOf('shop/db', [deployment('shop/db'), policy], { all: true })).toEqual([
      'kube-system/*[k8s-app=kube-dns] UDP/53',
    ]);
  });
});
