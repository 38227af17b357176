import { expect, test } from '@jest/globals';
import { nodePool, owner } from 'sitewright';
import type { ClusterProps, KubeadmProps } from 'sitewright';
import { build } from '../support/compile.js';
import { KUBE_VIP, lab, member, sizingOf } from './support.js';

const MEMBERS = [member(1, { schedulable: true }), member(2), member(3)];
const size = { cpu: 8, memory: '32Gi' };
const POOLS = [
  nodePool({ name: 'small', count: 30, ...size }),
  nodePool({ name: 'big', count: 2, ...size, labels: { tier: 'big' } }),
];
const README = 'lab/bootstrap/README.md';

const outputWith = (more: Partial<ClusterProps>, props: KubeadmProps = KUBE_VIP) =>
  build(lab(props, { nodes: MEMBERS, ...more }));

test('a pool of workers gets a step that joins and labels it, and no file', () => {
  const [without, pooled] = [outputWith({}), outputWith({ nodes: [...MEMBERS, ...POOLS] })];
  expect([...pooled.files.keys()]).toEqual([...without.files.keys()]);
  const steps = pooled
    .text(README)
    .split(/^## \d+\. /m)
    .filter((step) => step.startsWith('Join the pool'));
  expect(steps).toEqual([
    expect.stringMatching(/^Join the pool big\n\nIt has 2 machines[^]*node "\$\{NODE:\?\}" tier=big\n/),
    expect.stringMatching(/^Join the pool small\n\nIt has 30 machines[^]*--print-join-command\n```\s*$/),
  ]);
});

test("the step says that it does not set the kubelet's flags", () => {
  const props = { ...KUBE_VIP, extraArgs: { kubelet: { v: '2' } } };
  expect(outputWith({ nodes: [...MEMBERS, ...POOLS] }, props).text(README)).toContain('set `extraArgs.kubelet`');
});

test('each machine of a pool runs kube-proxy', () => {
  const { reservations } = sizingOf(lab(KUBE_VIP, { nodes: [...MEMBERS, ...POOLS] }));
  const proxied = reservations.filter(({ what }) => what === 'kube-proxy').map(({ node }) => node?.count);
  expect(proxied).toEqual([1, 1, 1, 30, 2]);
});

test.each<Partial<ClusterProps>>([
  { class: 'production' },
  { class: 'non-production', hold: 'Certified' },
  { class: 'sandbox', owner: owner({ name: 'team' }), expires: '2099-01-01' },
])('the class $class changes no manifest', (props) => {
  expect(outputWith(props).objects('lab')).toEqual(outputWith({}).objects('lab'));
});
