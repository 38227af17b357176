import { groupBy } from '../../util/collections.js';
import type { Enforcement } from '../flows/enforcement.js';
import type { Grant } from '../flows/grants.js';
import { byWorkload, mapRows, rowAt, subtractRelations, type Relation } from '../flows/relation.js';
import type { Manifest } from '../input/types.js';
import type { ClusterName } from '../peers/members.js';
import { DIRECTIONS, type Policy } from '../policy/types.js';
import { IdSet } from '../sets/id-set.js';
import { intersectRows } from '../sets/row.js';
import { gainOf, relationOf, withRemotePods, type Half } from './halves.js';
import type { FlowEffect } from './types.js';
import type { Versions } from './versions.js';

function common(a: Relation, b: Relation): Relation {
  return mapRows(a, (row, id, side) => intersectRows(row, rowAt(b, side, id)));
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
            row: withRemotePods(direction, id, gainOf(direction, id, more, less, own), more),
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
