import { groupBy } from '../../util/collections.js';
import type { Enforcement } from '../flows/enforcement.js';
import type { Grant } from '../flows/grants.js';
import { byWorkload, mapRows, rowAt, subtractRelations, type Relation } from '../flows/relation.js';
import type { Manifest } from '../input/types.js';
import type { ClusterName } from '../peers/members.js';
import type { Universe } from '../peers/universe.js';
import { DIRECTIONS, type Direction, type Policy } from '../policy/types.js';
import { IdSet } from '../sets/id-set.js';
import { compact, intersectRows, restrict, subtractRows, type Row, type Term } from '../sets/row.js';
import type { FlowEffect } from './types.js';
import type { Versions } from './versions.js';

/** What some pods let pass in one direction, whatever the other end does. */
interface Half {
  readonly direction: Direction;
  readonly subjects: IdSet;
  readonly row: Row;
}

/** As flows, so that ingress is turned round into the rows of its callers. */
function relationOf(halves: readonly Half[], { slots, pods, outside }: Universe): Relation {
  const [outbound, inbound] = [slots.map((): Term[] => []), slots.map((): Term[] => [])];
  const keyOf = ({ direction, row }: Half): string =>
    JSON.stringify([direction, row.map(({ peers, access }) => [peers.key, access.key])]);
  for (const alike of groupBy(halves, keyOf).values()) {
    const [{ direction, row }] = alike;
    const subjects = IdSet.union(alike.map((each) => each.subjects));
    const own = direction === 'egress' ? row : restrict(row, outside.all);
    for (const id of subjects) (direction === 'egress' ? outbound : inbound)[id]?.push(...own);
    for (const { peers, access } of direction === 'ingress' ? row : []) {
      for (const caller of peers.intersect(pods)) outbound[caller]?.push({ peers: subjects, access });
    }
  }
  return { outbound: outbound.map(compact), inbound: inbound.map(compact) };
}

function common(a: Relation, b: Relation): Relation {
  return mapRows(a, (row, id, side) => intersectRows(row, rowAt(b, side, id)));
}

/** What one pod lets pass in `more` and not in `less`, as far as some policies are the cause. */
function gainOf(direction: Direction, id: number, more: Enforcement, less: Enforcement, own: ReadonlySet<Policy>): Row {
  const gained = subtractRows(more.rowOf(direction, id), less.rowOf(direction, id));
  const wasIsolated = less.layersOf(direction, id).some(({ isolatedBy }) => isolatedBy.some((each) => own.has(each)));
  if (gained.length === 0 || (wasIsolated && !more.isolated[direction].has(id))) return gained;

  const said = (enforcement: Enforcement, denies: boolean): Grant[] => {
    const grants = enforcement.layersOf(direction, id).flatMap((layer) => layer.grants);
    // A rule by name, in whichever policy, works only through a rule that watches look-ups.
    const watches = grants.some(({ policy, rule }) => own.has(policy) && rule.dnsNames);
    return grants.filter(
      ({ policy, rule, peer }) => rule.denies === denies && (own.has(policy) || (watches && peer.type === 'fqdn')),
    );
  };
  const allowed = subtractRows(said(more, false), said(less, false));
  return intersectRows(gained, [...allowed, ...subtractRows(said(less, true), said(more, true))]);
}

/**
 * Shares out the flows that differ among the policies that differ. Undoing one change at a time would not do: it misses
 * a flow that two policies each allow, and applying one at a time misses a flow that needs one at each end.
 */
export class Blame {
  private readonly opened: Relation;
  private readonly closed: Relation;
  private readonly policies: ReadonlyMap<Manifest, readonly Policy[]>;
  private named: Relation | undefined;

  /** The two versions must have the same pods. */
  constructor(
    private readonly versions: Versions,
    private readonly cluster: ClusterName,
  ) {
    const { universe, declared, live } = versions;
    this.opened = subtractRelations(live.flows, declared.flows);
    this.closed = subtractRelations(declared.flows, live.flows);
    const policies = universe.populations.flatMap((each) => each.clusterNamed(cluster)?.policies ?? []);
    this.policies = groupBy(policies, ({ manifest }) => manifest);
  }

  /** `manifests` are the forms that some policies have in the tree and in the cluster. */
  effectOf(manifests: readonly Manifest[]): FlowEffect {
    const { universe, declared, live } = this.versions;
    const own = new Set(manifests.flatMap((each) => this.policies.get(each) ?? []));
    const subjects = IdSet.union(
      Array.from(own, ({ subject }) => universe.population(0).select(this.cluster, subject)),
    );
    const gains = (more: Enforcement, less: Enforcement): Relation =>
      relationOf(
        DIRECTIONS.flatMap((direction) =>
          Array.from(subjects, (id) => ({
            direction,
            subjects: IdSet.of([id]),
            row: gainOf(direction, id, more, less, own),
          })),
        ),
        universe,
      );
    const loosened = gains(live.enforcement, declared.enforcement);
    return {
      universe,
      opened: byWorkload(common(this.opened, loosened), universe),
      closed: byWorkload(common(this.closed, gains(declared.enforcement, live.enforcement)), universe),
      loosened: byWorkload(loosened, universe),
    };
  }

  /** The part of `flows` that a rule of the tree allows by naming pods, as against what is merely not isolated. */
  declaredIn(flows: Relation): Relation {
    const { universe, declared } = this.versions;
    const grants = declared.enforcement.grants.filter(({ rule, peer }) => !rule.denies && peer.type === 'pods');
    const halfOf = ({ rule, subjects, peers, access }: Grant): Half => ({
      direction: rule.direction,
      subjects,
      row: [{ peers, access }],
    });
    return common(flows, (this.named ??= byWorkload(relationOf(grants.map(halfOf), universe), universe)));
  }
}
