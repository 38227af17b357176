import { expect, test } from '@jest/globals';
import { load } from 'js-yaml';
import { fleet } from 'sitewright';
import { stepsOf } from '../emit/support.js';
import { build, outputOf } from '../support/compile.js';
import { alone, meshOf, valuesOf } from './support.js';

function steps(declared: object, path?: string) {
  return stepsOf(
    outputOf(fleet({ name: 'test', include: [declared], flux: { path } })).text('east/bootstrap/README.md'),
  );
}

const installLines = (declared: object, path?: string) =>
  steps(declared, path).get('Install Cilium')?.commands[0]?.split('\n');

test("a member's keys come before Cilium, and Cilium before Flux", () => {
  expect([...steps(meshOf({ encryption: 'ipsec' })).keys()]).toEqual([
    'Point your tools at the cluster',
    'Open the network to the other members',
    "Install the mesh's certificate authority",
    'Install the IPsec key',
    'Install Cilium',
    'Renew the certificates, if the CA was replaced',
    'Bootstrap Flux',
    'Watch Flux apply the tree',
    'Check the mesh',
  ]);
});

test('a cluster on its own only installs Cilium', () => {
  expect([...steps(alone()).keys()].slice(1, -1)).toEqual(['Install Cilium', 'Bootstrap Flux']);
  expect(installLines(alone())).toEqual([
    'helm upgrade --install cilium cilium --repo https://helm.cilium.io/ --version 1.19.6 \\',
    "  $(helm version --short | grep -q '^v3' || echo --server-side=false) \\",
    '  --namespace kube-system --values ./dist/east/bootstrap/cilium-values.yaml',
    'kubectl --namespace kube-system rollout status daemonset/cilium --timeout=10m',
  ]);
});

test('a chart in a registry is installed by its URL', () => {
  expect(installLines(alone({ repository: 'oci://registry.example/charts' }))?.[0]).toBe(
    'helm upgrade --install cilium oci://registry.example/charts/cilium --version 1.19.6 \\',
  );
});

test.each([
  ['a b', `--values './a b/east/bootstrap/cilium-values.yaml'`],
  ['a,b', '--values - < ./a,b/east/bootstrap/cilium-values.yaml'],
  ['a"b', `--values - < './a"b/east/bootstrap/cilium-values.yaml'`],
])('with the path %s, Helm gets %s', (path, option) => {
  expect(installLines(alone(), path)?.[2]).toBe(`  --namespace kube-system ${option}`);
});

test.each([
  ['1.18.12', true],
  ['1.19.6', false],
])('with Cilium %s, Helm needs a node for its hook: %s', (version, isNeeded) => {
  expect(steps(alone({ version })).get('Install Cilium')?.text.includes('a node without taints')).toBe(isNeeded);
});

test.each([
  [{}, 'UDP 8472 (VXLAN), UDP 51871 (WireGuard)'],
  [{ routing: 'geneve', encryption: 'none' }, 'UDP 6081 (Geneve)'],
  [
    { routing: 'native', nativeRoutingCidr: '10.0.0.0/12', encryption: 'ipsec' },
    'routes for their pod ranges, ESP (IPsec)',
  ],
] as const)('the firewall for %j names each peer', (props, needs) => {
  const between = `and between all nodes of both clusters ${needs}, TCP 4240 and ICMP (health checks).`;
  expect(steps(meshOf(props)).get('Open the network to the other members')?.text.match(/^- .*/gm)).toEqual([
    `- \`north\`: TCP 2379 to \`172.16.3.17\`, ${between}`,
    `- \`west\`: TCP 2379 to \`172.16.1.17\`, ${between}`,
  ]);
});

test('only the members of one mesh share an IPsec key', () => {
  const keyOf = (declared: object) => steps(declared).get('Install the IPsec key')?.commands[0]?.split('keys=')[1];
  expect(keyOf(meshOf({ encryption: 'ipsec' }))).toBe('"$SECRETS/compass.mesh/ipsec-keys"');
  expect(keyOf(alone({ encryption: 'ipsec' }))).toBe('"$SECRETS/east.ipsec-keys"');
});

test('a Cilium that is managed elsewhere is told the mesh settings that ours would have', () => {
  const { text = '' } = steps(meshOf({ install: false })).get('Check the Cilium that is managed elsewhere') ?? {};
  const needed = load(/```yaml\n([^]*?)```/.exec(text)?.[1] ?? '') as Record<string, unknown>;
  expect(Object.keys(needed)).toEqual(['MTU', 'certgen', 'cluster', 'clustermesh', 'hubble', 'l2announcements']);
  expect(valuesOf(build(meshOf()))).toMatchObject(needed);
});

test('outside a mesh, only its name is checked', () => {
  const { text } =
    steps(alone({ install: false, clusterName: 'default' })).get('Check the Cilium that is managed elsewhere') ?? {};
  expect(text).toContain('This must print `default`');
  expect(text).not.toContain('Helm values');
});
