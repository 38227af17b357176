import { quote } from '../../diagnostics/wording.js';
import { getOrAdd, groupBy } from '../../util/collections.js';
import { translationsIn } from '../flows/service-ports.js';
import { Access } from '../sets/access.js';
import { IdSet } from '../sets/id-set.js';
import { accessAt } from '../sets/row.js';
import { servicePortInPolicy } from './rules.js';
import type { FaultFinder } from './scene.js';

/** A rule has the port of a Service, which none of its pods listens on, and lacks the port behind it. */
export const servicePorts: FaultFinder = function* ({ enforcement, allowances }) {
  const { universe, population } = enforcement;
  const translations = translationsIn(population);
  const translated = IdSet.of(translations.keys());
  const listeners = new Map<string, number[]>();
  for (const id of universe.shown) {
    for (const { protocol, port } of population.podAt(id)?.ports ?? [])
      getOrAdd(listeners, `${protocol}/${port}`, () => []).push(id);
  }
  const listening = new Map(Array.from(listeners, ([port, ids]) => [port, IdSet.of(ids)]));

  // A rule to anyone on port 443 is for the world, whatever Services there are.
  const aimed = allowances.filter(
    ({ rule, peer }) => rule.direction === 'ingress' || (peer.type === 'pods' && peer.selector.length > 0),
  );
  for (const [rule, grants] of groupBy(aimed, (grant) => grant.rule)) {
    const isIngress = rule.direction === 'ingress';
    const called = IdSet.union(grants.map((grant) => (isIngress ? grant.subjects : grant.peers)));
    for (const { protocol, first } of rule.access.ranges.filter((range) => range.first === range.last)) {
      if (listening.get(`${protocol}/${first}`)?.overlaps(called)) continue;
      const [{ subjects, peers, policy }] = grants;
      for (const id of called.intersect(translated)) {
        const found = translations.get(id)?.find(({ port }) => port.protocol === protocol && port.port === first);
        const [own, other] = isIngress ? [id, peers.first ?? 0] : [subjects.first ?? 0, id];
        if (
          !found ||
          accessAt(enforcement.rowOf(rule.direction, own), other).overlaps(Access.port(found.target, protocol))
        )
          continue;
        const says = `allows ${protocol}/${first}, the port of the Service ${quote(found.service.name)}, but ${universe.slot(id).name} listens on ${found.target}.`;
        yield [policy.manifest, { rule: servicePortInPolicy, field: rule.field, says, hint: `Write ${found.target}.` }];
        break;
      }
    }
  }
};
