import { describe, expect, test } from '@jest/globals';
import { peersMatching } from '../../../src/analysis/flows/peer-names.js';
import { Project } from '../../cli/project.js';
import { ccnp, ciliumConfig, cnp, DB, DB_ENDPOINT, deployment, helmRelease, knp } from '../manifests.js';
import { metadataOf, service, SHOP, tcp, template } from '../manifests.js';
import { callersOf, codesOf, fleetOf, flowsOf, listingOf, unevaluatedOf } from '../support.js';

const FROM_WEB = 'fromEndpoints: [{matchLabels: {app: web}}]';

const object = (apiVersion: string, kind: string, spec: object = {}) => ({
  apiVersion,
  kind,
  metadata: metadataOf('shop/other'),
  spec,
});
const ingress = (rule: string) => cnp(`${DB_ENDPOINT}, ingress: [{${rule}}]`);

describe('another kind of policy is named, and changes no flow', () => {
  test.each([
    ['projectcalico.org/v3', 'NetworkPolicy'],
    ['projectcalico.org/v3', 'GlobalNetworkPolicy'],
    ['crd.projectcalico.org/v1', 'NetworkPolicy'],
    ['crd.antrea.io/v1beta1', 'ClusterNetworkPolicy'],
    ['security.istio.io/v1', 'AuthorizationPolicy'],
    ['security.istio.io/v1', 'PeerAuthentication'],
    ['policy.linkerd.io/v1beta3', 'Server'],
    ['policy.networking.k8s.io/v1alpha1', 'AdminNetworkPolicy'],
    ['policy.networking.k8s.io/v1alpha1', 'BaselineAdminNetworkPolicy'],
    ['policy.networking.k8s.io/v1alpha2', 'ClusterNetworkPolicy'],
  ])('%s %s', (apiVersion, kind) => {
    const source = [...SHOP, object(apiVersion, kind, { podSelector: {} })];
    expect(flowsOf(source)).toEqual(flowsOf(SHOP));
    expect(codesOf(source)).toEqual(['unsupported-policy']);
    expect(unevaluatedOf(source)[0]).toContain(kind);
  });

  test('a kind that filters nothing is passed over', () => {
    expect(codesOf([...SHOP, object('policy/v1', 'PodDisruptionBudget'), object('a.example/v1', 'Server')])).toEqual(
      [],
    );
  });
});

describe('a part of a Cilium policy that is not modelled', () => {
  test.each([
    ['groups', `fromGroups: [{aws: {region: eu-west-3}}], ${tcp(80)}`, []],
    ['nodes', `fromNodes: [{}], ${tcp(80)}`, []],
    ['labels of another source', 'fromEndpoints: [{matchLabels: {"container:app": web}}]', []],
    ['ICMP', `${FROM_WEB}, icmps: [{fields: [{type: 8}]}]`, []],
    ['VRRP', `${FROM_WEB}, toPorts: [{ports: [{port: "0", protocol: VRRP}]}]`, []],
    ['authentication', `${FROM_WEB}, authentication: {mode: required}`, ['shop/web all']],
    ['Kafka', `${FROM_WEB}, ${tcp(9092, 'kafka: [{topic: orders}]')}`, ['shop/web TCP/9092']],
  ])('%s', (_, rule, callers) => {
    expect(callersOf('shop/db', [...SHOP, ingress(rule)])).toEqual(callers);
    expect(codesOf([...SHOP, ingress(rule)])).toEqual(['unsupported-policy']);
  });

  test('a policy on nodes isolates no pod', () => {
    const source = [...SHOP, ccnp('nodeSelector: {}, ingress: [{}]')];
    expect(flowsOf(source)).toEqual(flowsOf(SHOP, { cilium: '1.19' }));
    expect(codesOf(source)).toEqual(['unsupported-policy']);
  });

  test('the remote pods of a global Service', () => {
    const global = service(
      'shop/web',
      { selector: { app: 'web' } },
      { annotations: { 'service.cilium.io/global': 'true' } },
    );
    const policy = cnp(`${DB_ENDPOINT}, egress: [{toServices: [{k8sService: {serviceName: web}}]}]`);
    expect(codesOf([...SHOP, global, policy])).toEqual(['unsupported-policy']);
  });

  test('enforcement on every pod', () => {
    const release = helmRelease('cilium', '1.19.6', { policyEnforcementMode: 'always' });
    expect(codesOf([...SHOP, release])).toEqual(['unsupported-policy']);
  });
});

describe('what the manifests do not show', () => {
  test('a CIDR group matches nothing', () => {
    const source = [...SHOP, ingress(`fromCIDRSet: [{cidrGroupRef: partners}], ${tcp(80)}`)];
    expect(callersOf('shop/db', source)).toEqual([]);
    expect(codesOf(source)).toEqual(['unresolved-reference']);
  });

  test('the named port of an unseen pod has no number', () => {
    const policy = knp(`${DB}, egress: [{to: [{podSelector: {matchLabels: {app: cache}}}], ports: [{port: redis}]}]`);
    expect(codesOf([...SHOP, policy])).toEqual(['unresolved-reference']);
  });

  test.each([
    ['a chart', helmRelease('redis', '1.0.0')],
    ['an unknown kind', object('apps.kruise.io/v1alpha1', 'CloneSet', { template: template('shop/other') })],
  ])('the pods of %s are not listed', (_, maker) => {
    expect(flowsOf([...SHOP, maker])).toEqual(flowsOf(SHOP));
    expect(codesOf([...SHOP, maker])).toEqual(['unknown-pods']);
  });

  test('a namespace without an object has its name, and no other label', () => {
    const asking = (label: string) => [
      ...SHOP,
      deployment('lab/tool'),
      knp(`${DB}, ingress: [{from: [{namespaceSelector: {matchLabels: {${label}}}}]}]`),
    ];
    expect(codesOf(asking('team: lab'))).toEqual(['unknown-namespace-labels']);
    expect(codesOf(asking('kubernetes.io/metadata.name: lab'))).toEqual([]);
    expect(callersOf('shop/db', asking('kubernetes.io/metadata.name: lab'))).toEqual(['lab/tool all']);
  });
});

describe('a cluster that does not enforce is listed as its policies have it', () => {
  test.each([
    ['audit mode', helmRelease('cilium', '1.19.6', { policyAuditMode: true })],
    ['audit mode in the ConfigMap', ciliumConfig({ 'policy-audit-mode': 'true' })],
    ['enforcement off', ciliumConfig({ 'enable-policy': 'never' })],
  ])('%s', (_, setup) => {
    expect(callersOf('shop/db', [...SHOP, setup, knp(DB)])).toEqual([]);
    expect(codesOf([...SHOP, setup, knp(DB)])).toEqual(['policy-not-enforced']);
  });
});

test('a notice points at the field', () => {
  const policy = `${knp('').replace('spec: {}', 'spec:')}\n  ingress:\n    - ports:\n        - port: 80\n        - port: 0`;
  expect(fleetOf([policy]).notices.map((notice) => notice.position().line)).toEqual([8]);
});

test('a misspelt peer is an error, not an empty answer', () => {
  expect(() => peersMatching(['shop/bd'], listingOf(SHOP).universe)).toThrow('shop/bd');
  const project = new Project({ 'k8s/db.json': JSON.stringify(deployment('shop/db')) });
  const { status, diagnostics } = project.json('flows', 'k8s', '--to', 'shop/bd');
  expect([status, diagnostics.map(({ code }) => code)]).toEqual([2, ['unknown-peer']]);
});
