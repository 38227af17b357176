import type { Labels } from '../../model/common.js';
import type { Exposure } from '../../plan/expose/types.js';
import type { Plan } from '../../plan/types.js';
import { getOrAdd, groupBy } from '../../util/collections.js';

/** external-dns reads the first up to v0.21, and the second from then on. */
const PREFIXES = ['external-dns.alpha.kubernetes.io/', 'external-dns.kubernetes.io/'];

const sharedHosts = new WeakMap<Plan, ReadonlySet<string>>();

/** The hosts that lead to another address in each of several clusters. */
function hostsOfSeveralSites(plan: Plan): ReadonlySet<string> {
  return getOrAdd(sharedHosts, plan, () => {
    const records = plan.exposures
      .filter(({ ttlSeconds }) => ttlSeconds !== undefined)
      .flatMap(({ hosts, via, cluster }) =>
        hosts.map((host) => ({ host, target: via.type !== 'ingress' && via.isAnycast ? via.address?.text : cluster })),
      );
    const byHost = [...groupBy(records, ({ host }) => host)];
    return new Set(byHost.flatMap(([host, all]) => (new Set(all.map(({ target }) => target)).size > 1 ? [host] : [])));
  });
}

/** The annotations of the object that publishes: the user's own, and what external-dns reads. */
export function annotationsOf(exposure: Exposure, plan: Plan): Labels | undefined {
  const { declared, via, hosts, ttlSeconds, cluster } = exposure;
  if (ttlSeconds === undefined) return declared.props.annotations;
  const settings = Object.entries({
    // A route's own host names are read from its spec.
    ...(via.type === 'loadBalancer' && { hostname: hosts.join(',') }),
    ttl: String(ttlSeconds),
    // Without it, the first cluster owns the record, and the others may not add their addresses.
    ...(hosts.some((host) => hostsOfSeveralSites(plan).has(host)) && { 'set-identifier': cluster.name }),
  });
  const written = PREFIXES.flatMap((prefix) => settings.map(([key, value]) => [prefix + key, value] as const));
  return { ...declared.props.annotations, ...Object.fromEntries(written) };
}
