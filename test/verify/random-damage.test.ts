import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { runs } from '../properties/runs.js';
import { Output, outputOf, type Json } from '../support/compile.js';
import type { FleetData } from '../support/fleet-data.js';
import { CLUSTER_LABEL, halvesOf, isolatedIn, NAME_LABEL, NAMESPACE_LABEL, policiesIn } from '../support/policies.js';
import { declareFleet, randomFleet } from '../support/random-fleet.js';
import { coversPeer, coversPort, outsideOf, PORTS, workloadsOf } from './probes.js';
import { compiled, onPolicy, peersOf, portsOf } from './support.js';

/** One way to damage a policy. It gives null to drop it. */
type Edit = () => unknown;

const rulesOf = (spec: Json): Json[] => [...(spec.ingress ?? []), ...(spec.egress ?? [])];
const podLabels = (spec: Json): Json[] =>
  rulesOf(spec).flatMap((rule) => peersOf(rule).flatMap((peer) => (peer.podSelector ?? peer).matchLabels ?? []));
const blocksOf = (spec: Json): Json[] =>
  rulesOf(spec).flatMap((rule) => peersOf(rule).map((peer) => peer.ipBlock ?? peer));
const deleting = (objects: readonly Json[], ...keys: string[]): Edit[] =>
  objects.flatMap((each) => keys.filter((key) => each?.[key]).map((key) => () => delete each[key]));

/** For each kind of damage, the places in a policy where it can be done. */
const DAMAGES: Record<string, (spec: Json, cluster: string) => Edit[]> = {
  'drop the policy': () => [() => null],
  'drop a rule': (spec) =>
    [spec.ingress ?? [], spec.egress ?? []].flatMap((rules) =>
      rules.map((_: Json, at: number) => () => rules.splice(at, 1)),
    ),
  'select the whole namespace': (spec) => deleting([spec.podSelector, spec.endpointSelector], 'matchLabels'),
  'drop a peer’s app': (spec) => deleting(podLabels(spec), NAME_LABEL, 'app', 'k8s-app'),
  'drop a remote peer’s cluster': (spec, cluster) =>
    deleting(
      podLabels(spec).filter((labels) => labels[CLUSTER_LABEL] !== cluster),
      CLUSTER_LABEL,
    ),
  'change a peer’s namespace': (spec) =>
    [
      ...podLabels(spec).map((labels) => [labels, NAMESPACE_LABEL]),
      ...blocksOf(spec).map((peer) => [peer.namespaceSelector?.matchLabels, 'kubernetes.io/metadata.name']),
    ].flatMap(([labels, key]) => (labels?.[key] ? [() => (labels[key] = 'elsewhere')] : [])),
  'drop the ports': (spec) => deleting(rulesOf(spec), 'ports', 'toPorts'),
  'add the next port': (spec) =>
    rulesOf(spec)
      .flatMap(portsOf)
      .map((port) => () => (port.endPort = Number(port.endPort ?? port.port) + 1)),
  'change a protocol': (spec) =>
    rulesOf(spec)
      .flatMap(portsOf)
      .map((port) => () => (port.protocol = port.protocol === 'TCP' ? 'UDP' : 'TCP')),
  'drop an exception': (spec) => deleting(blocksOf(spec), 'except'),
  'lift an HTTP limit': (spec) =>
    deleting(
      rulesOf(spec).flatMap(({ toPorts = [] }) => toPorts.filter(({ rules }: Json) => rules?.http)),
      'rules',
    ),
};

/** What each pod of one cluster lets in and out, probe by probe, worked out without the reader. */
function meaningOf(data: FleetData, output: Output, cluster: string): string {
  const [halves, isolated] = [halvesOf(output, { dns: true }), isolatedIn(output)];
  const others = data.clusters.flatMap(({ name }) => [
    ...[...data.namespaces.map((each) => each.name), 'elsewhere'].map((space) => `${name}/${space}/other`),
    `${name}/kube-system/k8s-app=kube-dns`,
  ]);
  const pods = [...workloadsOf(data), ...others];
  const peers = [...pods, ...outsideOf(data.clusters.find(({ name }) => name === cluster)!)];
  // From Cilium 1.19, a peer that names no cluster is local.
  const rules = halves.map((line) => line.replace(' undefined/', ` ${cluster}/`).split(' '));
  const lines = pods
    .filter((pod) => pod.startsWith(`${cluster}/`))
    .flatMap((pod) =>
      Object.entries({ ingress: '<-', egress: '->' }).map(([direction, arrow]) => {
        if (!isolated.some((line) => line.endsWith(direction) && coversPeer(line.split(' ')[0], pod))) return 'open';
        const own = rules.filter(([subject, way]) => way === arrow && coversPeer(subject, pod));
        return peers.map((peer) => {
          const allowed = own.filter((rule) => coversPeer(rule[2], peer)).map((rule) => rule.slice(3).join(' '));
          return PORTS.filter((port) => allowed.some((each) => coversPort(each, port)));
        });
      }),
    );
  return JSON.stringify(lines);
}

test.each(Object.entries(DAMAGES))('to %s is caught wherever that changes what passes', (what, editsIn) => {
  const placesIn = (data: FleetData, output: Output) =>
    data.clusters.flatMap(({ name }) =>
      policiesIn(output, name).flatMap(({ metadata, spec }) =>
        editsIn(spec, name).map((_, at) => ({
          cluster: name,
          id: `${name}/${metadata.namespace}/${metadata.name}`,
          at,
        })),
      ),
    );
  const { seed, numRuns } = runs(6);
  let changes = 0;
  fc.assert(
    fc.property(randomFleet, fc.nat(), (data, choice) => {
      const root = declareFleet(data);
      const sound = outputOf(root);
      const places = placesIn(data, sound);
      fc.pre(places.length > 0);
      const { cluster, id, at } = places[choice % places.length];
      const damage = onPolicy(id, (spec) => editsIn(spec, cluster)[at]());
      const damaged = new Output(damage({ tree: sound.tree, facts: '' }).tree, []);
      if (meaningOf(data, damaged, cluster) === meaningOf(data, sound, cluster)) return;
      changes++;
      const codes = compiled(root, damage).diagnostics.map(({ code }) => code);
      expect(codes).toContainEqual(expect.stringMatching(/^(blocked-flow|undeclared-access|wrong-isolation)$/));
    }),
    // Each kind gets fleets of its own.
    { seed: seed * 100 + Object.keys(DAMAGES).indexOf(what), numRuns },
  );
  expect(changes).toBeGreaterThan(0);
});
