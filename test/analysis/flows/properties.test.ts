import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { compareFleets } from '../../../src/analysis/diff/compare.js';
import { isPod, Listing, type End } from '../../../src/analysis/flows/listing.js';
import { isEmptyRelation } from '../../../src/analysis/flows/relation.js';
import { runs } from '../../properties/runs.js';
import type { Json } from '../../support/compile.js';
import { passesIn } from '../probes.js';
import { codesOf, fleetOf, flowsOf, linesOf, listingOf, type Source } from '../support.js';
import { ADDRESSES, addressesIn, packetsIn, type Cluster, type Policy } from './oracle.js';
import { manifestsOf, randomChanges, randomClusters } from './random-clusters.js';

const SMALL = { hasHttp: true, mostPods: 6, owners: 3 };

/** The oracle's names for an end. It knows no host name, and of the unseen pods only those without labels. */
function probedAs(end: End): readonly string[] {
  if (isPod(end)) return end.zone !== 'witness' && end.namespace !== '*' ? [end.name] : [];
  if (end.name === 'entity:world') return ADDRESSES;
  if (end.name.startsWith('cidr:')) return addressesIn(end.name.slice('cidr:'.length));
  return end.name.startsWith('entity:') ? [end.name] : [];
}

function packetsOf(listing: Listing): Set<string> {
  const packets = new Set<string>();
  for (const flow of listing.flows()) {
    const pairs = probedAs(flow.from).flatMap((from) => probedAs(flow.to).map((to) => `${from} -> ${to}`));
    for (const pair of pairs) for (const probe of passesIn(flow.access)) packets.add(`${pair} ${probe}`);
  }
  return packets;
}

const without = (all: Set<string>, some: Set<string>) => new Set([...all].filter((each) => !some.has(each)));

function expectSame(actual: Set<string>, expected: Set<string>): void {
  const [extra, missing] = [without(actual, expected), without(expected, actual)].map((each) => [...each].slice(0, 5));
  expect({ extra, missing }).toEqual({ extra: [], missing: [] });
}

function diff(base: Source, head: Source): { opened: Listing; closed: Listing; isNone: boolean } {
  const { universe, opened, closed, outages, isolation } = compareFleets(fleetOf(base), fleetOf(head), []);
  return {
    opened: new Listing(universe, opened.flows),
    closed: new Listing(universe, closed.flows),
    isNone: isEmptyRelation(opened.flows) && isEmptyRelation(closed.flows) && outages.length + isolation.length === 0,
  };
}

test('the flows of random manifests are those that an oracle finds, packet by packet', () => {
  const property = fc.property(randomClusters(SMALL), (clusters) => {
    const source = manifestsOf(clusters);
    expect(codesOf(source).filter((code) => code !== 'unresolved-reference')).toEqual([]);
    const listing = listingOf(source, { all: true });
    expectSame(packetsOf(listing), packetsIn(clusters));
    expect(listing.count()).toBe([...listing.flows()].length);
  });
  fc.assert(property, runs(40));
});

describe('a diff', () => {
  test("opens and closes what the oracle's answers differ by", () => {
    const property = fc.property(randomChanges({ ...SMALL, hasHttp: false }), ([before, after]) => {
      const { opened, closed } = diff(manifestsOf(before), manifestsOf(after));
      const [old, current] = [packetsIn(before), packetsIn(after)];
      // A cluster that is gone keeps its unseen pods if a policy still names it, and the oracle has no such pods.
      const gone = before.filter(({ name }) => !after.some((each) => each.name === name));
      const unseen = gone.map(({ name }) => new RegExp(`${name}/\\w+/\\*`));
      const seen = (packets: Set<string>) =>
        new Set([...packets].filter((each) => !unseen.some((one) => one.test(each))));
      expectSame(seen(packetsOf(opened)), seen(without(current, old)));
      expectSame(seen(packetsOf(closed)), seen(without(old, current)));
    });
    fc.assert(property, runs(20));
  });

  // Expressions are compared as text, so a change to HTTP rules may be overstated.
  test('misses no request that is opened', () => {
    const property = fc.property(randomChanges(SMALL), ([before, after]) => {
      const listed = packetsOf(diff(manifestsOf(before), manifestsOf(after)).opened);
      expectSame(new Set(), without(without(packetsIn(after), packetsIn(before)), listed));
    });
    fc.assert(property, runs(10));
  });

  test('opens what the reverse closes', () => {
    const property = fc.property(randomChanges(SMALL), ([before, after]) => {
      const [a, b] = [manifestsOf(before), manifestsOf(after)];
      const [forth, back] = [diff(a, b), diff(b, a)];
      expect([linesOf(forth.opened), linesOf(forth.closed)]).toEqual([linesOf(back.closed), linesOf(back.opened)]);
    });
    fc.assert(property, runs(20));
  });
});

const SECTIONS = ['ingress', 'egress', 'ingressDeny', 'egressDeny'];
const LISTS = /^(from|to|ports|toPorts|(from|to)(Endpoints|Entities|CIDR|CIDRSet|FQDNs))$/;

/** A rule for each pair of a peer and a port. */
function splitRule(rule: Json): Json[] {
  const key = Object.keys(rule).find((each) => LISTS.test(each) && rule[each]?.length > 1);
  return key ? rule[key].flatMap((entry: Json) => splitRule({ ...rule, [key]: [entry] })) : [rule];
}

function typesOf({ policyTypes, egress }: Json): string[] {
  return policyTypes?.length ? policyTypes : ['Ingress', ...(egress?.length ? ['Egress'] : [])];
}

/** A policy for each rule. */
function split(policy: Policy): Policy[] {
  const specs = policy.specs.flatMap((spec): Json[] => {
    const { podSelector, endpointSelector, enableDefaultDeny } = spec;
    const alone = (section: string) =>
      (spec[section] ?? []).flatMap(splitRule).map((rule: Json) => ({ [section]: [rule] }));
    if (endpointSelector)
      return SECTIONS.flatMap(alone).map((part) => ({ endpointSelector, enableDefaultDeny, ...part }));
    return typesOf(spec).flatMap((type) =>
      [{}, ...alone(type.toLowerCase())].map((part) => ({ podSelector, policyTypes: [type], ...part })),
    );
  });
  return specs.map((spec) => ({ ...policy, specs: [spec] }));
}

/** One Cilium policy for each namespace, and one NetworkPolicy for each selector. */
function merged(policies: readonly Policy[]): Policy[] {
  const keyOf = ({ kind, namespace, specs }: Policy) => JSON.stringify([kind, namespace, specs[0].podSelector]);
  return [...new Set(policies.map(keyOf))].map((key) => {
    const alike = policies.filter((each) => keyOf(each) === key);
    const specs = alike.flatMap((each) => each.specs);
    if (alike[0].kind !== 'NetworkPolicy') return { ...alike[0], specs };
    const [ingress, egress] = ['Ingress', 'Egress'].map((type) =>
      specs.flatMap((spec) => (typesOf(spec).includes(type) ? (spec[type.toLowerCase()] ?? []) : [])),
    );
    const policyTypes = [...new Set(specs.flatMap(typesOf))];
    return { ...alike[0], specs: [{ podSelector: specs[0].podSelector, policyTypes, ingress, egress }] };
  });
}

function reversed(value: Json): Json {
  if (Array.isArray(value)) return value.map(reversed).reverse();
  if (typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, each]) => [key, reversed(each)])
      .reverse(),
  );
}

test.each<[string, (cluster: Cluster) => Cluster]>([
  ['splitting', (cluster) => ({ ...cluster, policies: cluster.policies.flatMap(split) })],
  ['merging', (cluster) => ({ ...cluster, policies: merged(cluster.policies) })],
  ['reordering', reversed],
])('renaming and %s policies is no change', (_, rewrite) => {
  const property = fc.property(randomClusters(SMALL), (clusters) => {
    const [before, after] = [manifestsOf(clusters), manifestsOf(clusters.map(rewrite), 'renamed')];
    const { opened, closed, isNone } = diff(before, after);
    expect([linesOf(opened), linesOf(closed), isNone]).toEqual([[], [], true]);
    expect(flowsOf(after, { all: true })).toEqual(flowsOf(before, { all: true }));
  });
  fc.assert(property, runs(20));
});
