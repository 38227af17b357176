import { getOrAdd, groupBy } from '../../util/collections.js';
import type { ClusterName } from '../peers/members.js';
import type { Population } from '../peers/population.js';
import type { Slot } from '../peers/slots.js';
import type { IdSet } from '../sets/id-set.js';
import { Piles } from '../sets/piles.js';
import { compact, intersectRows, NO_ROW, restrict, type Row } from '../sets/row.js';
import { effectOf, passing, type Effect, type Enforcement } from './enforcement.js';
import type { Relation } from './relation.js';
import { RemoteRanges } from './remote-ranges.js';
import { Tunnels } from './tunnels.js';

/** Ingress, turned round: for each pod as a caller, whose rules name it. Rules that name the same callers count once. */
function admissionsOf({ grants, universe }: Enforcement): Piles<Effect> {
  const admissions = new Piles<Effect>(universe.slots.length);
  const ingress = grants.filter(({ rule }) => rule.direction === 'ingress');
  for (const alike of groupBy(ingress, ({ peers }) => peers.key).values()) {
    admissions.give(alike[0].peers.intersect(universe.pods), effectOf(alike, 'subjects'));
  }
  return admissions;
}

/**
 * The flows that both ends allow, with a row for each kind of pod. No pair of pods is ever looked at: a caller's egress
 * rules are intersected, as sets, with the ingress rules that name it.
 */
export function connectivityOf(callers: Enforcement, callees: Enforcement = callers): Relation {
  const { universe, population } = callers;
  const admissions = admissionsOf(callees);
  const unguarded = new Map<ClusterName, IdSet>();
  const admitted = new Map<ClusterName, Map<readonly Effect[], Row>>();
  const joined = new Map<Row, Map<Row, Row>>();
  const fromOutside = new Map<Row, Row>();
  const tunnels = new Tunnels(callers, callees);
  const [remoteCallees, remoteCallers] = [new RemoteRanges(callers), new RemoteRanges(callees)];

  function join(egress: Row, ingress: Row, cluster: ClusterName): Row {
    const near = remoteCallees.without(intersectRows(egress, ingress), cluster, 'egress');
    const far = tunnels.reachedFrom(cluster, egress);
    return far.length === 0 ? near : compact([...near, ...far]);
  }

  function outboundOf(id: number): Row {
    const { cluster } = universe.slot(id);
    const own = admissions.of(id);
    const open = getOrAdd(unguarded, cluster, () =>
      callees.population.anyoneFor(cluster).subtract(callees.isolated.ingress),
    );
    const rows = getOrAdd(admitted, cluster, () => new Map<readonly Effect[], Row>());
    const ingress = getOrAdd(rows, own, () => passing(own, open));
    const egress = callers.rowOf('egress', id);
    return getOrAdd(
      getOrAdd(joined, egress, () => new Map<Row, Row>()),
      ingress,
      () => join(egress, ingress, cluster),
    );
  }

  function inboundOf(id: number): Row {
    const row = callees.rowOf('ingress', id);
    return getOrAdd(fromOutside, row, () =>
      remoteCallers.without(restrict(row, universe.outside.all), universe.slot(id).cluster, 'ingress'),
    );
  }

  const isListed = ({ id, cluster }: Slot, { all }: Population): boolean =>
    all.has(id) && !universe.ignored.has(cluster);
  return {
    outbound: universe.slots.map((slot) => (isListed(slot, population) ? outboundOf(slot.id) : NO_ROW)),
    inbound: universe.slots.map((slot) => (isListed(slot, callees.population) ? inboundOf(slot.id) : NO_ROW)),
  };
}
