import { differ } from '../changes/fields.js';
import type { Fleet } from '../fleet/fleet.js';
import type { Manifest, Notice } from '../input/types.js';
import { describeManifest } from '../notices.js';
import type { Caution } from '../risks/types.js';
import { invalidPolicy, partialRange, policyNotEnforced, unresolvedReference, unsupportedPolicy } from '../rules.js';

const ABOUT_POLICY = [invalidPolicy, partialRange, policyNotEnforced, unresolvedReference, unsupportedPolicy];

/** The head's notices, and those of the base that the head does not have. */
export function unevaluatedIn(base: readonly Notice[], head: readonly Notice[]): Notice[] {
  const keyOf = ({ rule, object }: Notice): string => `${rule.code} ${object}`;
  const known = new Set(head.map(keyOf));
  const former = base.filter((notice) => !known.has(keyOf(notice)));
  return [...head, ...former.map((notice) => ({ ...notice, message: `In the base, ${notice.message}` }))];
}

/** A change to a policy that is not fully read may open or close flows that no list shows. */
export function unreadChanges(unevaluated: readonly Notice[], fleets: readonly Fleet[]): Caution[] {
  const unread = unevaluated.filter(({ rule, manifest }) => manifest && ABOUT_POLICY.includes(rule));
  if (unread.length === 0) return [];
  const keyOf = (manifest: Manifest, cluster: string | undefined): string =>
    `${manifest.group} ${describeManifest(manifest, cluster)}`;
  const sides = fleets.map(
    ({ snapshot }) =>
      new Map(
        snapshot.clusters.flatMap(({ name, manifests }) => manifests.map((each) => [keyOf(each, name), each.body])),
      ),
  );
  const changed = unread.filter(({ manifest, cluster }) => {
    const [before, after] = sides.map((bodies) => manifest && bodies.get(keyOf(manifest, cluster)));
    return !before || !after || ['spec', 'specs'].some((key) => differ(before[key], after[key]));
  });
  return Array.from(new Map(changed.map(({ object, cluster }) => [object, cluster])), ([object, cluster]) => ({
    code: 'unevaluated-change',
    cluster,
    message: `${object} changes and could not be fully evaluated, so it may open or close flows that are not listed.`,
  }));
}
