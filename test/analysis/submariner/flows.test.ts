import { describe, expect, test } from '@jest/globals';
import { ciliumConfig, cnp, metadataOf, tcp } from '../manifests.js';
import { codesOf, flowsOf, unevaluatedOf } from '../support.js';
import {
  admits,
  BROKER,
  front,
  operator,
  pair,
  policy,
  rangesOf,
  sends,
  serviceExport,
  settingsOf,
} from './manifests.js';

const CALL = 'a/shop/web -> b/shop/pay TCP/8080';
const HEADLESS = front('shop/db', 5432, 5432, { clusterIP: 'None' });

describe.each([false, true])('with Globalnet %s', (isGlobalnet) => {
  const [a, b] = [rangesOf(1, isGlobalnet), rangesOf(2, isGlobalnet)];

  test('the Service port at the caller and the pod port at the callee are one flow, and no range is listed', () => {
    expect(flowsOf(pair({ isGlobalnet }))).toEqual([CALL]);
    expect(codesOf(pair({ isGlobalnet }))).toEqual([]);
  });

  test('a named target port is that of the pod', () => {
    const offer = [front('shop/pay', 80, 'http'), serviceExport('shop/pay')];
    expect(flowsOf(pair({ isGlobalnet, offer }))).toEqual([CALL]);
  });

  test('a port that no visible Service has stays an address', () => {
    const egress = [sends('shop/web', b.services, 80, 8080)];
    expect(flowsOf(pair({ isGlobalnet, egress }))).toEqual([CALL, `a/shop/web -> cidr:${b.services} TCP/8080`]);
  });

  test('the Service port at the callee passes nothing', () => {
    expect(flowsOf(pair({ isGlobalnet, ingress: [admits('shop/pay', a.pods, 80)] }))).toEqual([]);
  });

  test('no selector matches across, not even one for every pod', () => {
    const ingress = [policy('shop/all', { podSelector: {}, ingress: [{ from: [{ namespaceSelector: {} }] }] })];
    expect(flowsOf(pair({ isGlobalnet, ingress }))).toEqual([]);
  });

  test('a rule for every address reaches the pods, and is listed whole as well', () => {
    const egress = [sends('shop/cart', '0.0.0.0/0', 80)];
    expect(flowsOf(pair({ isGlobalnet, egress }))).toEqual([
      'a/shop/cart -> b/shop/pay TCP/8080',
      'a/shop/cart -> cidr:0.0.0.0/0 TCP/80',
    ]);
  });

  test('a part of a range is no flow, and is unevaluated', () => {
    const part = a.pods.replace('/16', '/24');
    const source = pair({ isGlobalnet, ingress: [admits('shop/pay', part, 8080)] });
    expect(flowsOf(source)).toEqual([`cidr:${part} -> b/shop/pay TCP/8080`]);
    expect(unevaluatedOf(source)).toEqual([
      `[partial-range] NetworkPolicy b/shop/pay-ingress names only a part of ${a.pods}, the ${isGlobalnet ? 'global' : 'pod'} range of a, so it is not known whom that means there.`,
    ]);
  });

  test('the pods of an exported headless Service are dialled on their own port', () => {
    const parts = { egress: [sends('shop/web', b.pods, 5432)], ingress: [admits('shop/db', a.pods, 5432)] };
    expect(flowsOf(pair({ isGlobalnet, ...parts, offer: [HEADLESS, serviceExport('shop/db')] }))).toEqual([
      'a/shop/web -> b/shop/db TCP/5432',
    ]);
    expect(
      flowsOf(pair({ isGlobalnet, ...parts, offer: [HEADLESS] })).includes('a/shop/web -> b/shop/db TCP/5432'),
    ).toBe(!isGlobalnet);
  });

  test('an export is needed under Globalnet only, and must be of a ClusterIP Service', () => {
    const offers = [
      [front('shop/pay', 80, 8080)],
      [front('shop/pay', 80, 8080, { type: 'NodePort' }), serviceExport('shop/pay')],
    ];
    for (const offer of offers) expect(flowsOf(pair({ isGlobalnet, offer }))).toEqual(isGlobalnet ? [] : [CALL]);
  });
});

test("under Globalnet another cluster's pod range means nothing", () => {
  const source = pair({ isGlobalnet: true, ingress: [admits('shop/pay', '10.244.0.0/16', 8080)] });
  expect(flowsOf(source)).toEqual(['cidr:10.244.0.0/16 -> b/shop/pay TCP/8080']);
});

describe('membership', () => {
  const own = operator(settingsOf(1, false));
  const object = (spec: object, status: object = {}) => ({
    apiVersion: 'submariner.io/v1alpha1',
    kind: 'Submariner',
    metadata: metadataOf('submariner-operator/submariner'),
    spec: { brokerK8sApiServer: `https://${BROKER.server}`, brokerK8sRemoteNamespace: BROKER.namespace, ...spec },
    status,
  });

  test('a dump gives it by the Submariner object, whose status has the ranges that were found out', () => {
    const dumped = object(
      { clusterCIDR: '', serviceCIDR: '' },
      { clusterCIDR: '10.2.0.0/16', serviceCIDR: '10.102.0.0/16' },
    );
    expect(flowsOf(pair({ operators: [own, dumped] }))).toEqual([CALL]);
  });

  test.each([{ server: '192.0.2.9:6443' }, { namespace: 'other' }])(
    'a broker with %j is another cluster set',
    (other) => {
      expect(flowsOf(pair({ operators: [own, operator(settingsOf(2, false), { ...BROKER, ...other })] }))).toEqual([
        'a/shop/web -> cidr:10.102.0.0/16 TCP/80',
        'cidr:10.1.0.0/16 -> b/shop/pay TCP/8080',
      ]);
    },
  );

  test('a range that is not given is unevaluated, and only a rule for every address covers it', () => {
    const operators = [own, object({})] as const;
    expect(flowsOf(pair({ operators }))).not.toContain(CALL);
    expect(flowsOf(pair({ operators, egress: [sends('shop/web', '0.0.0.0/0', 80)] }))).toContain(CALL);
    expect(unevaluatedOf(pair({ operators }))).toEqual([
      expect.stringContaining("does not show the cluster's pod and Service range"),
    ]);
  });

  test('clusters whose ranges overlap have no tunnel, and that is said', () => {
    const source = pair({ operators: [own, operator({ ...settingsOf(2, false), clusterCidr: '10.1.0.0/17' })] });
    expect(flowsOf(source)).not.toContain(CALL);
    expect(unevaluatedOf(source)[0]).toContain('has the range 10.1.0.0/16, which overlaps one of b');
  });
});

describe('with Cilium at both ends', () => {
  const withPolicy = (spec: string) => {
    const { a, b } = pair({ egress: [] });
    const config = (name: string) => ciliumConfig({ 'cluster-name': name });
    return flowsOf({
      a: [...a, config('a'), cnp(`endpointSelector: {matchLabels: {app: web}}, ${spec}`)],
      b: [...b, config('b')],
    });
  };

  test('the clusters are no ClusterMesh, so a label reaches nothing', () => {
    expect(withPolicy('egress: [{toEndpoints: [{matchLabels: {io.cilium.k8s.policy.cluster: b}}]}]')).toEqual([]);
  });

  test('world covers the other cluster, unless a denial takes it out', () => {
    const world = `egress: [{toEntities: [world], ${tcp(80)}}]`;
    expect(withPolicy(world)).toEqual([CALL, 'a/shop/web -> entity:world TCP/80']);
    expect(withPolicy(`${world}, egressDeny: [{toCIDR: [10.102.0.0/16]}]`)).not.toContain(CALL);
  });

  test("an HTTP limit on the Service's port holds on the pod's", () => {
    expect(withPolicy(`egress: [{toCIDR: [10.102.0.0/16], ${tcp(80, 'http: [{method: GET}]')}}]`)).toEqual([
      `${CALL} (GET *)`,
    ]);
  });
});
