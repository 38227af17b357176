import { describe, expect, test } from '@jest/globals';
import type { Json } from '../support/compile.js';
import {
  call,
  ciliumPolicy,
  denyAll,
  DNS_RULE,
  egressHalf,
  folderWith,
  ingressHalf,
  json,
  labelled,
} from './support.js';
import { namespaceObject, policy, run, workload } from './support.js';

const apps = [namespaceObject('shop'), workload('shop/web'), workload('shop/db', { ports: [5432] })];
const closed = [...apps, denyAll('shop')];

const service = (port: number, targetPort: number | string) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'db', namespace: 'shop' },
  spec: { selector: { app: 'db' }, clusterIP: '10.96.7.7', ports: [{ port, targetPort }] },
});
const webEgress = (...egress: object[]) => policy('shop/web', { podSelector: labelled('web'), egress });
const dbIngress = (from: object) => policy('shop/db', { podSelector: labelled('db'), ingress: [{ from: [from] }] });
const toBlock = (cidr: string, port: number) => webEgress(DNS_RULE, { to: [{ ipBlock: { cidr } }], ports: [{ port }] });
const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'a' }, spec: { podCIDR: '172.20.1.0/24' } };
const byName = (rules?: object) =>
  ciliumPolicy('shop/web', {
    endpointSelector: labelled('web'),
    egress: [
      { toFQDNs: [{ matchName: 'api.example.org' }] },
      {
        toEndpoints: [{ matchLabels: { 'io.kubernetes.pod.namespace': 'kube-system', 'k8s-app': 'kube-dns' } }],
        toPorts: [{ ports: [{ port: '53' }], rules }],
      },
    ],
  });
const CILIUM = ['--cilium', '1.19'];

async function faultsIn(objects: object[], flags: string[] = []): Promise<Json[]> {
  return (await json(folderWith({ 'all.yaml': objects }), 'flows', '.', ...flags)).diagnostics;
}

/** Each fault beside the nearest manifests that have none. */
const rows: { code: string; name: string; wrong: object[]; right: object[]; says: RegExp; flags?: string[] }[] = [
  {
    code: 'half-flow',
    name: 'an ingress rule with no egress rule',
    wrong: [...closed, ingressHalf('shop/web', 'shop/db', 5432)],
    right: [...closed, ...call('shop/web', 'shop/db', 5432)],
    says: /lets shop\/web reach shop\/db on TCP\/5432 .* but the egress of shop\/web does not/,
  },
  {
    code: 'half-flow',
    name: 'an egress rule with no ingress rule',
    wrong: [...closed, egressHalf('shop/web', 'shop/db', 5432)],
    right: [
      ...apps,
      policy('shop/dns', { podSelector: {}, policyTypes: ['Egress'], egress: [DNS_RULE] }),
      egressHalf('shop/web', 'shop/db', 5432),
    ],
    says: /but the ingress of shop\/db does not/,
  },
  {
    code: 'dns-blocked',
    name: 'an egress policy that forgets DNS',
    wrong: [...apps, egressHalf('shop/web', 'shop/db', 5432)],
    right: [
      ...apps,
      egressHalf('shop/web', 'shop/db', 5432),
      policy('shop/dns', {
        podSelector: labelled('web'),
        policyTypes: ['Egress'],
        egress: [{ ports: DNS_RULE.ports }],
      }),
    ],
    says: /isolates shop\/web for egress/,
  },
  {
    code: 'dns-blocked',
    name: 'DNS over TCP only',
    wrong: [...apps, webEgress({ ...DNS_RULE, ports: [{ port: 53 }] })],
    right: [...apps, webEgress(DNS_RULE)],
    says: /no DNS query gets through/,
  },
  {
    code: 'dns-blocked',
    name: 'a bare default deny, but not one pod that may call nobody',
    wrong: [...apps, policy('shop/deny', { podSelector: {}, policyTypes: ['Egress'] })],
    right: [...apps, policy('shop/deny', { podSelector: {}, policyTypes: ['Egress'] }), webEgress(DNS_RULE)],
    says: /isolates shop\/db and 1 other/,
  },
  {
    code: 'dns-blocked',
    name: 'DNS to every address, under Cilium',
    wrong: [...apps, webEgress({ to: [{ ipBlock: { cidr: '0.0.0.0/0' } }] })],
    right: [...apps, webEgress({ to: [{ ipBlock: { cidr: '169.254.20.10/32' } }] })],
    says: /isolates shop\/web/,
    flags: CILIUM,
  },
  {
    code: 'dns-blocked',
    name: 'a rule by name whose look-ups are not watched',
    wrong: [...apps, byName()],
    right: [...apps, byName({ dns: [{ matchPattern: '*' }] })],
    says: /allows api.example.org by name, which matches nothing for shop\/web/,
  },
  {
    code: 'service-port-in-policy',
    name: 'the Service port in an ingress rule',
    wrong: [...apps, service(80, 5432), ingressHalf('shop/web', 'shop/db', 80)],
    right: [...apps, service(80, 5432), ingressHalf('shop/web', 'shop/db', 5432)],
    says: /allows TCP\/80, the port of the Service "db", but shop\/db listens on 5432/,
  },
  {
    code: 'service-port-in-policy',
    name: 'the Service port in an egress rule, with a named target',
    wrong: [...apps, service(80, 'p5432'), webEgress(DNS_RULE), egressHalf('shop/web', 'shop/db', 80)],
    right: [...apps, service(80, 'p5432'), webEgress(DNS_RULE, { ports: [{ port: 80 }] })],
    says: /listens on 5432/,
  },
  {
    code: 'unmatched-selector',
    name: 'a misspelt label',
    wrong: [...apps, dbIngress({ podSelector: labelled('webb') })],
    right: [...apps, dbIngress({ podSelector: labelled('web') })],
    says: /spec.ingress\[0\].from\[0\]: no workload has app=webb\. Did you mean app=web\?/,
  },
  {
    code: 'unmatched-selector',
    name: 'a policy for no pod, but not one for a namespace whose pods are elsewhere',
    wrong: [...apps, policy('shop/db', { podSelector: labelled('postgres') })],
    right: [...apps, policy('charts/db', { podSelector: labelled('postgres') })],
    says: /selects nothing in spec.podSelector/,
  },
  {
    code: 'unmatched-selector',
    name: 'a namespace by a name label that it lacks',
    wrong: [...apps, dbIngress({ namespaceSelector: { matchLabels: { name: 'shop' } } })],
    right: [
      ...apps,
      dbIngress({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'monitoring' } } }),
    ],
    says: /no namespace has name=shop\. Select kubernetes.io\/metadata.name=shop/,
  },
  {
    code: 'unmatched-selector',
    name: 'the cluster label on a namespace',
    wrong: [...apps, dbIngress({ namespaceSelector: { matchLabels: { 'io.cilium.k8s.policy.cluster': 'east' } } })],
    right: [...apps, dbIngress({ podSelector: { matchLabels: { 'io.cilium.k8s.policy.cluster': 'east' } } })],
    says: /Move the cluster label to podSelector/,
    flags: ['--cluster-name', 'east'],
  },
  {
    code: 'address-matches-no-peer',
    name: 'an ipBlock for the API server under Cilium',
    wrong: [...apps, toBlock('192.0.2.1/32', 6443)],
    right: [...apps, toBlock('192.0.2.1/32', 8443)],
    says: /seems meant for the API server.*toEntities/,
    flags: CILIUM,
  },
  {
    code: 'address-matches-no-peer',
    name: "an ipBlock that holds a node's pod range under Cilium",
    wrong: [...apps, node, toBlock('172.16.0.0/12', 443)],
    right: [...apps, node, toBlock('10.0.0.0/8', 443)],
    says: /holds pod addresses/,
    flags: CILIUM,
  },
  {
    code: 'address-matches-no-peer',
    name: 'a common pod range under Cilium, while the real one is unknown',
    wrong: [...apps, toBlock('10.244.0.0/16', 443)],
    right: [...apps, toBlock('0.0.0.0/0', 443)],
    says: /is a common range for pods/,
    flags: CILIUM,
  },
  {
    code: 'address-matches-no-peer',
    name: "a Service's address, with any plug-in",
    wrong: [...apps, service(5432, 5432), toBlock('10.96.7.7/32', 5432)],
    right: [...apps, service(5432, 5432), toBlock('192.0.2.1/32', 6443)],
    says: /is a Service's address/,
  },
];

describe.each(rows)('$code: $name', ({ code, wrong, right, says, flags }) => {
  test('is warned of, at its policy', async () => {
    const found = await faultsIn(wrong, flags);
    expect(found).toMatchObject([{ code, severity: 'warning', file: 'all.yaml', line: 2 * wrong.length - 1 }]);
    expect(`${found[0].message} ${found[0].hint}`).toMatch(says);
  });

  test('is not, once it is put right', async () => {
    expect(await faultsIn(right, flags)).toEqual([]);
  });
});

test('a call that a deny rule blocks is a decision, and no half flow', async () => {
  const denial = ciliumPolicy('shop/no', {
    endpointSelector: labelled('db'),
    ingressDeny: [{ fromEndpoints: [labelled('web')] }],
  });
  expect(await faultsIn([...closed, ...call('shop/web', 'shop/db', 5432), denial])).toEqual([]);
});

test('a selector is not blamed where a chart may make its pods', async () => {
  const chart = {
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { name: 'cache', namespace: 'shop' },
  };
  expect(await faultsIn([...apps, chart, dbIngress({ podSelector: labelled('redis') })])).toEqual([]);
});

test('faults go to stderr and leave the exit status alone', async () => {
  const { status, stdout, stderr } = await run(folderWith({ 'all.yaml': rows[0].wrong }), 'flows', '.');
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  expect(stderr).toMatch(/warning\[half-flow\].*\n +--> all.yaml:9:/);
});
