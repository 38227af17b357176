import type { Enforcement } from '../analysis/flows/enforcement.js';
import { OutsideNames } from '../analysis/flows/outside-names.js';
import { localName } from '../analysis/flows/parties.js';
import type { Notice } from '../analysis/input/types.js';
import { describeManifest, pathOf } from '../analysis/notices.js';
import type { Slot } from '../analysis/peers/slots.js';
import { formatField } from '../analysis/policy/field.js';
import type { Policy } from '../analysis/policy/types.js';
import { describeAccess } from '../analysis/sets/access.js';
import { accessAt, peersIn, type Row } from '../analysis/sets/row.js';
import type { Report } from '../diagnostics/rule.js';
import { countOf, quote } from '../diagnostics/wording.js';
import type { Plan } from '../plan/types.js';
import { withoutWaivers, type Authors } from './authors.js';
import type { Mismatch } from './mismatches.js';
import { blockedFlow, undeclaredAccess, unreadablePolicy, wrongIsolation } from './rules.js';

const OUR_BUG = 'This is a bug in Sitewright. Please report it, with the source.';

type Of<Type> = Extract<Mismatch, { type: Type }>;

/** Words what verification found, and reports each cause once, however many pods show it. */
export class Reporter {
  count = 0;
  private readonly reported = new Map<unknown, Set<string>>();
  private readonly names: OutsideNames;

  constructor(
    private readonly plan: Plan,
    private readonly enforcement: Enforcement,
    private readonly authors: Authors,
    private readonly sink: Report,
  ) {
    this.names = new OutsideNames(enforcement.universe);
  }

  mismatch(mismatch: Mismatch): void {
    if (mismatch.type === 'blocked') this.blocked(mismatch);
    else if (mismatch.type === 'undeclared') this.undeclared(mismatch);
    else this.isolation(mismatch);
  }

  unreadable({ cluster, manifest, field, message, object, hint }: Notice): void {
    const author = manifest && this.authors.of(cluster, manifest, field);
    // A release of ours carries the user's values, so what they cause is the user's to waive.
    const release = manifest?.kind === 'HelmRelease' ? this.authors.entryOf(cluster, manifest)?.place : undefined;
    this.report(unreadablePolicy, {
      ...(release ?? author ?? { at: withoutWaivers(this.plan.fleet) }),
      cluster: manifest && cluster,
      message: manifest ? `the ${describeManifest(manifest, undefined)}${message.slice(object.length)}` : message,
      hint: (release ?? author?.isUser) ? `${hint} To keep it as it is, waive this rule.` : OUR_BUG,
    });
  }

  private readonly report: Report = (rule, finding) => {
    this.count++;
    this.sink(rule, finding);
  };

  private isNew(cause: unknown, ...where: readonly (string | undefined)[]): boolean {
    const places = this.reported.get(cause) ?? new Set<string>();
    const { size } = places;
    this.reported.set(cause, places.add(where.join('/')));
    return places.size > size;
  }

  /** As in `shop/web accept TCP/80 from shop/db and 2 other peers`. Names in the pod's cluster leave the cluster out. */
  private traffic({ pod, direction, row }: { pod: Slot; direction: string; row: Row }): string {
    const { universe } = this.enforcement;
    const pods = peersIn(row).intersect(universe.pods);
    const outside = this.names.of(row, pod.cluster);
    const first = pods.first === undefined ? undefined : universe.slot(pods.first);
    const peer = first
      ? pathOf(first.cluster === pod.cluster ? undefined : first.cluster, localName(first))
      : outside[0]?.name;
    const access = first ? accessAt(row, first.id) : outside[0]?.access;
    const others = pods.size + outside.length - 1;
    const [verb, side] = direction === 'ingress' ? ['accept', 'from'] : ['send', 'to'];
    return `${localName(pod)} ${verb} ${access ? describeAccess(access) : 'traffic'} ${side} ${peer}${others > 0 ? ` and ${countOf(others, 'other peer')}` : ''}`;
  }

  private blocked(mismatch: Of<'blocked'>): void {
    const { pod, direction, wish, row } = mismatch;
    const denial = this.enforcement
      .grantsBetween(direction, pod.id, peersIn(row))
      .find(({ rule, access }) => rule.denies && row.some((term) => access.overlaps(term.access)));
    const layers = this.enforcement.layersOf(direction, pod.id);
    const isUsers = ({ manifest }: Policy): boolean => this.authors.of(pod.cluster, manifest).isUser;
    const isolating = layers.flatMap(({ isolatedBy }) => isolatedBy);
    const limiting =
      isolating.length > 0
        ? []
        : layers.flatMap(({ grants }) =>
            grants.filter(({ access }) => !access.limitedPorts.isEmpty).map(({ policy }) => policy),
          );
    const culprit = denial?.policy ?? (isolating.every(isUsers) ? (isolating[0] ?? limiting[0]) : undefined);
    if (!this.isNew(wish.flow ?? culprit ?? 'dns', pod.cluster, pod.namespace, direction)) return;

    const author =
      culprit && this.authors.of(pod.cluster, culprit.manifest, denial?.rule.field ?? culprit.subjectField);
    const place = wish.flow?.place ?? author ?? { at: this.namespaceOf(pod) };
    const cause = culprit
      ? `the ${describeManifest(culprit.manifest, undefined)} does not let`
      : 'the manifests do not let';
    const remedy = denial
      ? 'Narrow the deny rule'
      : 'It isolates pods that the fleet leaves open. Give the app defaultDeny: true, so that its flows are written, or remove the policy';
    this.report(blockedFlow, {
      ...(author?.isUser
        ? { ...place, other: author.at, otherProp: author.prop }
        : { ...place, at: withoutWaivers(place.at) }),
      cluster: pod.cluster,
      message: `${cause} ${this.traffic(mismatch)}, which ${wish.flow ? 'a flow declares' : 'DNS needs'}.`,
      hint: author?.isUser ? `${remedy}.` : OUR_BUG,
    });
  }

  private undeclared(mismatch: Of<'undeclared'>): void {
    const { pod, grant } = mismatch;
    if (!this.isNew(grant.rule)) return;
    const { manifest } = grant.policy;
    const { isUser, ...place } = this.authors.of(pod.cluster, manifest, grant.rule.field);
    this.report(undeclaredAccess, {
      ...place,
      cluster: pod.cluster,
      message: `${formatField(grant.rule.field)} of the ${describeManifest(manifest, undefined)} lets ${this.traffic(mismatch)}, which no flow declares.`,
      hint: isUser ? 'Declare the flow with allow() and remove the rule, or waive this rule with a reason.' : OUR_BUG,
    });
  }

  private isolation(mismatch: Of<'open' | 'isolated'>): void {
    const { pod, direction } = mismatch;
    const isOurs =
      mismatch.type === 'open' ||
      mismatch.policies.some(({ manifest }) => !this.authors.of(pod.cluster, manifest).isUser);
    if (!isOurs || !this.isNew(mismatch.type, pod.cluster, pod.namespace, direction)) return;
    const fault =
      mismatch.type === 'open'
        ? `are open to all ${direction}, and should deny it`
        : `deny ${direction}, and should be open to it`;
    const message = `pods of ${quote(pod.namespace)}, such as ${localName(pod)}, ${fault}.`;
    this.report(wrongIsolation, { at: this.namespaceOf(pod), cluster: pod.cluster, message, hint: OUR_BUG });
  }

  private namespaceOf({ cluster, namespace }: Slot): Plan['fleet'] | Plan['namespaces'][number] {
    const found = this.plan.placements.find(
      (each) => each.cluster.name === cluster && each.namespace.name === namespace,
    );
    return found?.namespace ?? this.plan.fleet;
  }
}
