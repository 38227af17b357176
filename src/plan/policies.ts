import type { Labels } from '../model/common.js';
import { unionOf, type PortSet } from '../net/ports.js';
import { flatMapped, groupBy, sortedBy, sortedUnique } from '../util/collections.js';
import { sightingsOf } from './crossings.js';
import { nameOfEnd } from './ends.js';
import type { Halves, Selected } from './halves.js';
import { hasAll } from './selectors.js';
import { DIRECTIONS } from './types.js';
import type { App, Cluster, Direction, Directions, Flow, Placement, Plan, Policy, PolicyRule } from './types.js';

/** The policies of one namespace in one cluster, in the order in which they are written. */
export function policiesOf(
  placement: Placement,
  halves: ReadonlyMap<Selected, Halves>,
  meshOf: Plan['meshOf'],
): Policy[] {
  const { cluster, namespace, denies } = placement;
  const instances = sortedBy(placement.instances, ({ app }) => app.name);
  const holdsResolver = namespace.name === cluster.dns.namespace;
  const rulesOf = (selected: Selected, direction: Direction): PolicyRule[] =>
    mergeHalves(halves.get(selected)?.[direction] ?? [], direction, meshOf);
  const callsByName = (selected: Selected): boolean =>
    halves.get(selected)?.egress.some(({ to }) => to.type === 'fqdn') ?? false;

  const policies: Policy[] = [];
  const add = (
    name: string,
    rules: Policy['rules'],
    { isolates, app, selector = app?.selector ?? {} }: Extras = {},
  ): void => {
    const kept = DIRECTIONS.filter((direction) => isolates?.[direction] || rules[direction]?.length);
    if (kept.length === 0) return;
    const byDirection: Partial<Record<Direction, readonly PolicyRule[]>> = {};
    for (const direction of kept) byDirection[direction] = rules[direction] ?? [];
    policies.push({ name, cluster, namespace: namespace.name, app, selector, rules: byDirection });
  };

  add('default-deny', {}, { isolates: denies });
  // One DNS rule serves the whole namespace, since a plain rule beside a watched one would be said to cancel it.
  if (denies.egress) add('allow-dns', { egress: dnsRules(cluster, [placement, ...instances].some(callsByName)) });
  if (denies.ingress && holdsResolver) {
    add('allow-dns-queries', { ingress: [queriesRule(cluster)] }, { selector: cluster.dns.selector });
  }
  add('allow-namespace', { ingress: rulesOf(placement, 'ingress'), egress: rulesOf(placement, 'egress') });

  for (const instance of instances) {
    const { app, isolates } = instance;
    const ingress = rulesOf(instance, 'ingress');
    const egress = rulesOf(instance, 'egress');
    const isResolver =
      holdsResolver &&
      (hasAll({ ...instance.props.labels, ...app.selector }, cluster.dns.selector) ||
        hasAll(cluster.dns.selector, app.selector));
    if (isolates.ingress && isResolver) ingress.unshift(queriesRule(cluster));
    if (isolates.egress) egress.unshift(...dnsRules(cluster, callsByName(instance)));
    // The prefix keeps clear of the names above, and of the policy that a chart may ship under the release's name.
    add(`app-${app.name}`, { ingress, egress }, { isolates, app });
  }
  return policies;
}

interface Extras {
  readonly isolates?: Directions;
  readonly app?: App;
  readonly selector?: Labels;
}

/** One rule for each peer, and for each set of HTTP limits. */
function mergeHalves(flows: readonly Flow[], direction: Direction, meshOf: Plan['meshOf']): PolicyRule[] {
  const halves = flatMapped(flows, (flow) => {
    const declared = direction === 'egress' ? flow.to : flow.from;
    return sightingsOf(flow, direction, meshOf).map(({ peer, ports }) => {
      const standsFor = peer === declared ? undefined : declared;
      const key = `${nameOfEnd(declared)}\n${standsFor ? nameOfEnd(peer) : ''}${flow.http ? JSON.stringify(flow.http) : '[]'}`;
      return { key, flow, peer, standsFor, ports };
    });
  });
  return sortedBy(
    groupBy(halves, ({ key }) => key),
    ([key]) => key,
  ).map(([, group]) => ({
    peer: group[0].peer,
    standsFor: group[0].standsFor,
    ports: unionOf(group.map(({ ports }) => ports)) ?? group[0].ports,
    http: group[0].flow.http,
    watchesDns: false,
    reasons: group.length === 1 ? [group[0].flow.reason] : sortedUnique(group.map(({ flow }) => flow.reason)),
    flows: group.length === 1 ? [group[0].flow] : [...new Set(group.map(({ flow }) => flow))],
  }));
}

function dnsPorts(port: number): PortSet {
  return [
    { protocol: 'TCP', first: port, last: port },
    { protocol: 'UDP', first: port, last: port },
  ];
}

function dnsRules({ dns }: Cluster, watchesDns: boolean): PolicyRule[] {
  const reasons = [watchesDns ? 'Name resolution, watched so that rules by host name can work' : 'Name resolution'];
  const common = { http: undefined, watchesDns, reasons, flows: [] };
  const rules: PolicyRule[] = [{ ...common, peer: { type: 'resolver' }, ports: dnsPorts(dns.port) }];
  if (dns.addresses.length > 0) {
    rules.push({ ...common, peer: { type: 'cidr', ranges: dns.addresses, except: [] }, ports: dnsPorts(53) });
  }
  return rules;
}

/** The other half of DNS, for a resolver that the fleet itself isolates. */
function queriesRule(cluster: Cluster): PolicyRule {
  const reasons = ["These pods are the cluster's resolver"];
  return {
    peer: { type: 'pods', cluster },
    ports: dnsPorts(cluster.dns.port),
    http: undefined,
    watchesDns: false,
    reasons,
    flows: [],
  };
}

export function rulesIn({ rules }: Policy): PolicyRule[] {
  return flatMapped(DIRECTIONS, (direction) => rules[direction] ?? []);
}
