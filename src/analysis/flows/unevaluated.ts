import { quote } from '../../diagnostics/wording.js';
import type { Notice } from '../input/types.js';
import { noticeOn } from '../notices.js';
import type { Population } from '../peers/population.js';
import type { Universe } from '../peers/universe.js';
import { unresolvedReference } from '../rules.js';
import { IdSet } from '../sets/id-set.js';

/** A named port means nothing without the pod's containers, which a stand-in or a bare selector does not show. */
function unresolvedPorts(universe: Universe, population: Population): Notice[] {
  const shown = universe.shown.intersect(population.all);
  const assumed = IdSet.of([...shown].filter((id) => !population.podAt(id)?.manifest));
  return population.fleet.clusters.flatMap((cluster) =>
    cluster.policies.flatMap(({ manifest, subject, rules }) =>
      rules.flatMap(({ direction, peers, named, field }) => {
        const [port] = named;
        if (!port) return [];
        const called =
          direction === 'ingress'
            ? population.select(cluster.name, subject)
            : IdSet.union(peers.map((peer) => population.matching(peer, cluster))).intersect(universe.pods);
        const isUnseen =
          !called.isEmpty &&
          !called.overlaps(shown) &&
          named.every((each) => population.byPortNumber(called, each).length === 0);
        if (!isUnseen && !called.overlaps(assumed)) return [];
        const says = `names the port ${quote(port.name)} of pods that no manifest shows, so its number is not known there.`;
        return [noticeOn(manifest, cluster.name, { rule: unresolvedReference, field, says, hint: 'Give the number.' })];
      }),
    ),
  );
}

/** Everything about a fleet that was not fully evaluated: what reading it noted, and the ports without a number. */
export function unevaluatedOf(universe: Universe, population: Population): Notice[] {
  return [...population.fleet.notices, ...unresolvedPorts(universe, population)];
}
