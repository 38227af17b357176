import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { outputOf, type Json, type Output } from '../support/compile.js';
import { addressesOf, appOf, denies, namespaceOf } from '../support/fleet-data.js';
import type { ClusterData, Direction, End, FleetData } from '../support/fleet-data.js';
import { CLUSTER_LABEL, halvesOf, isolatedIn, NAMESPACE_LABEL, policiesIn } from '../support/policies.js';
import { declareFleet, flowsOf, randomFleet } from '../support/random-fleet.js';
import { runs } from './runs.js';

const DIRECTIONS = ['ingress', 'egress'] as const;

/** Whole namespaces and single apps that deny `direction`, as `cluster/namespace/app`. */
function isolated(data: FleetData, direction: Direction): string[] {
  const guests = flowsOf(data).flatMap(({ from, to }) => {
    const namespace = namespaceOf(data, appOf(data, to)?.namespace);
    return namespace?.create && denies(namespace, direction) ? [`${from.cluster}/${namespace.name}/*`] : [];
  });
  const namespaces = data.namespaces
    .filter((namespace) => denies(namespace, direction))
    .flatMap(({ name, clusters }) => clusters.map((cluster) => `${cluster}/${name}/*`));
  const apps = data.apps
    .filter(({ isolates }) => isolates.includes(direction))
    .flatMap(({ name, namespace, clusters }) => clusters.map((cluster) => `${cluster}/${namespace}/${name}`));
  return [...new Set([...guests, ...namespaces, ...apps])];
}

/** Those of an end's pods that need a rule. */
function holders(end: End, denied: readonly string[]): string[] {
  if (end.type !== 'pods') return [];
  const prefix = `${end.cluster}/${end.namespace ? `${end.namespace}/` : ''}`;
  if (!end.app) return denied.filter((pods) => pods.startsWith(prefix));
  return denied.includes(prefix + end.app) || denied.includes(`${prefix}*`) ? [prefix + end.app] : [];
}

function blocks(ranges: readonly string[], except: readonly string[]): string[] {
  const familyOf = (range: string) => range.includes(':');
  return ranges.map((range) =>
    [`cidr:${range}`, ...except.filter((hole) => familyOf(hole) === familyOf(range))].join('-'),
  );
}

function peersOf(data: FleetData, end: End): string[] {
  if (end.type === 'pods') return [`${end.cluster}/${end.namespace ?? '*'}/${end.app ?? '*'}`];
  if (end.type === 'cidr') return blocks(end.ranges, end.except);
  if (end.type === 'fqdn') return [`fqdn:${end.name}`];
  const cluster = data.clusters.find(({ name }) => name === end.cluster) as ClusterData;
  const entities = { world: ['world'], nodes: ['host', 'remote-node'], apiServer: ['kube-apiserver'] };
  if (cluster.cilium) return entities[end.type].map((entity) => `entity:${entity}`);
  const { nodeCidr, apiServerAddresses } = addressesOf(cluster);
  const inside = data.clusters.map(addressesOf).flatMap((each) => [...each.podCidr, each.nodeCidr]);
  if (end.type === 'world') return blocks(['0.0.0.0/0', ...(cluster.dualStack ? ['::/0'] : [])], inside.sort());
  return blocks(end.type === 'nodes' ? [nodeCidr] : apiServerAddresses.map((each) => `${each}/32`), []);
}

function declaredHalves(data: FleetData): string[] {
  return DIRECTIONS.flatMap((direction) => {
    const denied = isolated(data, direction);
    return flowsOf(data).flatMap(({ from, to, ports, methods }) => {
      const [own, arrow, other] = direction === 'egress' ? [from, '->', to] : [to, '<-', from];
      const limits = ports.flatMap((port) => methods?.map((method) => `${port} ${method} *`) ?? port);
      return holders(own, denied).flatMap((pods) =>
        peersOf(data, other).flatMap((peer) => limits.map((limit) => `${pods} ${arrow} ${peer} ${limit}`)),
      );
    });
  });
}

/** A line for each single port, so that it does not matter how ranges were merged. */
function normalised(lines: readonly string[]): string[] {
  const singles = lines.flatMap((line) => {
    const [, head, first, last] = /^(.*P\/)(\d+)-(\d+)$/.exec(line) ?? [];
    return head
      ? Array.from({ length: Number(last) - Number(first) + 1 }, (_, at) => head + (Number(first) + at))
      : line;
  });
  const all = new Set(singles);
  return [...all].filter((line) => line.endsWith(' all') || !all.has(line.replace(/\S+$/, 'all'))).sort();
}

function checkCiliumRule(rule: Json): void {
  const kinds = Object.keys(rule).filter((key) => key !== 'toPorts');
  // The agent drops a policy that mixes kinds of peer, and ports without a peer are open to anyone.
  expect(kinds).toHaveLength(Object.keys(rule).length === 0 ? 0 : 1);
  for (const { matchLabels, matchExpressions = [] } of rule.toEndpoints ?? rule.fromEndpoints ?? []) {
    const keys = [...Object.keys(matchLabels), ...matchExpressions.map(({ key }: Json) => key)];
    expect(keys).toEqual(expect.arrayContaining([CLUSTER_LABEL, NAMESPACE_LABEL]));
  }
}

/** Every address that a pod is given names a Service of its own cluster, in a namespace that the tree has. */
function checkAddresses(output: Output, cluster: string): void {
  const variables = output
    .objects(cluster, 'Deployment')
    .flatMap(({ spec }) => spec.template.spec.containers[0].env ?? []);
  const dialled = variables.filter(({ name }) => name.startsWith('TO_'));
  const services = output.objects(cluster, 'Service');
  const hosts = services.map(({ metadata }) => `//${metadata.name}.${metadata.namespace}.svc.cluster.local`);
  // The Service of a chart, or of an app that is deployed elsewhere, is not in the tree.
  const ours = dialled.map(({ value }) => value.split(':')[0]).filter((host) => host.split('.')[0].includes('-'));
  expect(hosts).toEqual(expect.arrayContaining(ours));
}

test('policies isolate what is denied, and hold exactly the halves of the declared flows', () => {
  fc.assert(
    fc.property(randomFleet, (data) => {
      const output = outputOf(declareFleet(data));
      expect(normalised(halvesOf(output))).toEqual(normalised(declaredHalves(data)));

      const denied = DIRECTIONS.flatMap((direction) => isolated(data, direction).map((pods) => `${pods} ${direction}`));
      const isImplied = (line: string) => denied.includes(line.replace(/\/\w+ /, '/* '));
      expect(isolatedIn(output).filter((line) => denied.includes(line) || !isImplied(line))).toEqual(denied.sort());

      for (const { name, cilium } of data.clusters) {
        checkAddresses(output, name);
        for (const { kind, spec } of policiesIn(output, name)) {
          expect(kind).toBe(cilium ? 'CiliumNetworkPolicy' : 'NetworkPolicy');
          if (cilium) [...(spec.ingress ?? []), ...(spec.egress ?? [])].forEach(checkCiliumRule);
        }
      }
    }),
    runs(60),
  );
});

describe('among a few dozen random fleets, several have', () => {
  const fleets = fc.sample(randomFleet, { seed: 1, numRuns: 60 });
  const isPlain = (data: FleetData, end: End) =>
    data.clusters.some(({ name, cilium }) => name === end.cluster && !cilium);

  test.each<[string, (data: FleetData) => boolean]>([
    ['a flow between clusters', (data) => flowsOf(data).some(({ from, to }) => from.cluster !== to.cluster)],
    ['a flow without Cilium', (data) => flowsOf(data).some(({ from }) => isPlain(data, from))],
    ['a pinned target', ({ flows }) => flows.some(({ to }) => to.type === 'pods' && to.pins)],
    ['an app that isolates itself', ({ apps }) => apps.some(({ isolates }) => isolates.length > 0)],
    ['HTTP limits', ({ flows }) => flows.some(({ methods }) => methods)],
    ['an address', ({ flows }) => flows.some(({ dialled }) => dialled)],
    ...['cidr', 'fqdn', 'world', 'nodes', 'apiServer'].map((type): [string, (data: FleetData) => boolean] => [
      `a flow to ${type}()`,
      ({ flows }) => flows.some(({ to }) => to.type === type),
    ]),
  ])('%s', (_, has) => {
    expect(fleets.filter(has).length).toBeGreaterThanOrEqual(4);
  });
});
