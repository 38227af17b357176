import type { Labels } from '../../model/common.js';
import type { Exposure } from '../../plan/expose/types.js';
import type { Plan } from '../../plan/types.js';

/** external-dns reads the first up to v0.21, and the second from then on. */
const PREFIXES = ['external-dns.alpha.kubernetes.io/', 'external-dns.kubernetes.io/'];

/** The annotations of the object that publishes: the user's own, and what external-dns reads. */
export function annotationsOf(exposure: Exposure, { sharingRecords }: Plan): Labels | undefined {
  const { declared, via, hosts, dns, cluster } = exposure;
  if (!dns) return declared.props.annotations;
  const settings = Object.entries({
    ...dns.routing,
    // A route's own host names are read from its spec.
    ...(via.type === 'loadBalancer' && { hostname: hosts.join(',') }),
    ttl: String(dns.ttlSeconds),
    // Without it, the first cluster owns the record, and the others may not add their addresses.
    ...((dns.routing ?? sharingRecords.has(exposure)) && { 'set-identifier': cluster.name }),
  });
  const written = PREFIXES.flatMap((prefix) => settings.map(([key, value]) => [prefix + key, value] as const));
  return { ...declared.props.annotations, ...Object.fromEntries(written) };
}
