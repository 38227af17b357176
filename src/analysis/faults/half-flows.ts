import { groupBy } from '../../util/collections.js';
import type { Grant } from '../flows/grants.js';
import { rowAt } from '../flows/relation.js';
import { formatField } from '../policy/field.js';
import { isAboutPod, isPositive } from '../policy/selector.js';
import { describeAccess } from '../sets/access.js';
import type { IdSet } from '../sets/id-set.js';
import { intersectRows, rowOf } from '../sets/row.js';
import { halfFlow } from './rules.js';
import { nameSome, type FaultFinder, type Scene } from './scene.js';

/** The callers and the callees of a grant. Unseen pods count only where a whole namespace is meant. */
function endsOf({ rule, peer, subjects, peers }: Grant, { enforcement }: Scene): [callers: IdSet, callees: IdSet] {
  const { shown } = enforcement.universe;
  const isSpecific = peer.type === 'pods' && peer.selector.some(isAboutPod);
  const [own, others] = [subjects.intersect(shown), isSpecific ? peers.intersect(shown) : peers];
  return rule.direction === 'egress' ? [own, others] : [others, own];
}

function isUsed(grant: Grant, scene: Scene): boolean {
  const [callers, callees] = endsOf(grant, scene);
  const wanted = rowOf(callees, grant.access.unlimited);
  for (const id of callers)
    if (intersectRows(rowAt(scene.connectivity, 'outbound', id), wanted).length > 0) return true;
  return false;
}

/** A denial at the other end is somebody's decision, and no oversight. */
function isDenied(grant: Grant, scene: Scene): boolean {
  const [callers, callees] = endsOf(grant, scene);
  const sides = [
    ['egress', callers, callees],
    ['ingress', callees, callers],
  ] as const;
  return sides.some(([direction, own, others]) =>
    scene.enforcement
      .grantsBetween(direction, own.first ?? 0, others)
      .some(({ rule, access }) => rule.denies && access.overlaps(grant.access)),
  );
}

/** A rule that names visible pods, of which none may use it. */
export const halfFlows: FaultFinder = function* (scene) {
  const { universe } = scene.enforcement;
  const naming = scene.allowances.filter(({ peer, peers, subjects }) => {
    const [own, others] = [subjects.intersect(universe.shown), peers.intersect(universe.shown)];
    const isBetweenTwo = !own.isEmpty && !others.isEmpty && (own.size + others.size > 2 || own.first !== others.first);
    return peer.type === 'pods' && peer.selector.some(isPositive) && isBetweenTwo;
  });
  for (const grants of groupBy(naming, ({ peer }) => peer).values()) {
    const [grant] = grants;
    if (grants.some((each) => isUsed(each, scene) || isDenied(each, scene))) continue;
    const [callers, callees] = endsOf(grant, scene).map((pods) => nameSome(pods.intersect(universe.shown), universe));
    const [missing, owner] = grant.rule.direction === 'egress' ? ['ingress', callees] : ['egress', callers];
    yield [
      grant.policy.manifest,
      {
        rule: halfFlow,
        field: grant.peer.field,
        says: `lets ${callers} reach ${callees} on ${describeAccess(grant.access)} (${formatField(grant.rule.field)}), but the ${missing} of ${owner} does not.`,
        hint: `Add the ${missing} rule, which "sitewright explain" prints, or remove this one.`,
      },
    ];
  }
};
