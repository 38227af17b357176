import { describe, expect, test } from '@jest/globals';
import { outputOf } from '../support/compile.js';
import example from '../support/example-fleet.js';
import { endpoint, halvesOf, policy, policyIds, tcp } from '../support/policies.js';

const output = outputOf(example);
const CLUSTERS = ['bordeaux', 'toulouse'];

const FLOWS = [
  ...CLUSTERS.flatMap((x) => [
    [`${x}/shop/frontend`, 'toulouse/shop/payment', 'TCP/50051'],
    [`${x}/shop/frontend`, 'cidr:203.0.113.0/24', 'UDP/514'],
    ['entity:world', `${x}/shop/frontend`, 'TCP/8080'],
    [`${x}/monitoring/prometheus`, `${x}/shop/frontend`, 'TCP/9090'],
    [`${x}/monitoring/prometheus`, 'entity:kube-apiserver', 'TCP/6443'],
  ]),
  ['toulouse/shop/payment', 'fqdn:api.bank.example', 'TCP/443'],
  ['toulouse/monitoring/prometheus', 'toulouse/shop/payment', 'TCP/9090'],
] as [from: string, to: string, port: string][];

const APPS = [...new Set(FLOWS.flatMap(([from, to]) => [from, to]))].filter((end) => !end.includes(':'));

/** A whole namespace stands for the apps that run in it. */
function appsOf(end: string): string[] {
  return end.endsWith('/*') ? APPS.filter((app) => app.startsWith(end.slice(0, -1))) : [end];
}

describe('the example', () => {
  test('compiles without a diagnostic', () => {
    expect(output.warnings).toEqual([]);
  });

  test('has exactly the halves of its 12 flows', () => {
    const written = halvesOf(output).flatMap((line) => {
      const [own = '', arrow, peer = '', port] = line.split(' ');
      return appsOf(own).flatMap((a) => appsOf(peer).map((b) => `${a} ${arrow} ${b} ${port}`));
    });
    const declared = FLOWS.flatMap(([from, to, port]) => [
      ...(APPS.includes(from) ? [`${from} -> ${to} ${port}`] : []),
      ...(APPS.includes(to) ? [`${to} <- ${from} ${port}`] : []),
    ]);
    expect(FLOWS).toHaveLength(12);
    expect(written.sort()).toEqual(declared.sort());
  });

  test.each(CLUSTERS)('denies all but DNS in each namespace of %s', (cluster) => {
    for (const namespace of ['monitoring', 'shop']) {
      expect(policy(output, cluster, `${namespace}/default-deny`).spec).toEqual({
        endpointSelector: {},
        ingress: [{}],
        egress: [{}],
      });
    }
    expect(halvesOf(output, { dns: true }).filter((line) => line.startsWith(cluster) && line.endsWith('/53'))).toEqual([
      `${cluster}/monitoring/* -> ${cluster}/kube-system/k8s-app=kube-dns TCP/53`,
      `${cluster}/monitoring/* -> ${cluster}/kube-system/k8s-app=kube-dns UDP/53`,
      `${cluster}/shop/* -> ${cluster}/kube-system/k8s-app=kube-dns TCP/53`,
      `${cluster}/shop/* -> ${cluster}/kube-system/k8s-app=kube-dns UDP/53`,
    ]);
  });

  test('writes the policy of the payment service only where it runs', () => {
    expect(policyIds(output, 'toulouse').filter((id) => !policyIds(output, 'bordeaux').includes(id))).toEqual([
      'shop/app-payment',
    ]);
    expect(output.documents('toulouse/namespaces/shop/payment.policy.yaml')).toEqual([
      {
        apiVersion: 'cilium.io/v2',
        kind: 'CiliumNetworkPolicy',
        metadata: { name: 'app-payment', namespace: 'shop', annotations: expect.any(Object) },
        spec: {
          endpointSelector: { matchLabels: { 'app.kubernetes.io/name': 'payment' } },
          ingress: [
            { fromEndpoints: [endpoint('bordeaux', 'shop', 'frontend')], toPorts: tcp(50051) },
            { fromEndpoints: [endpoint('toulouse', 'shop', 'frontend')], toPorts: tcp(50051) },
          ],
          egress: [{ toFQDNs: [{ matchName: 'api.bank.example' }], toPorts: tcp(443) }],
        },
      },
    ]);
  });

  test.each(CLUSTERS)('gives the frontend in %s an address that a global Service answers', (cluster) => {
    expect(output.find(cluster, 'Deployment', 'shop/frontend').spec.template.spec.containers[0].env).toEqual([
      { name: 'PAYMENT_ADDR', value: 'payment.shop.svc.cluster.local:50051' },
    ]);
    expect(output.find(cluster, 'Service', 'shop/payment').metadata.annotations).toMatchObject({
      'service.cilium.io/global': 'true',
      'service.cilium.io/affinity': 'local',
    });
  });
});
