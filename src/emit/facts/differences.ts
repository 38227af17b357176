import type { Subject } from '../../diagnostics/rule.js';
import { namespaceAppliedBy } from '../../differences/layers.js';
import { fleetRangesOf, memberOf } from '../../differences/members.js';
import { namedApart } from '../../differences/must-differ.js';
import { isPolicy } from '../../differences/policy.js';
import { CONTENT, fieldRecordOf, type ObjectRecord } from '../../differences/records.js';
import { clustersOf, differingKeys, holdingsOf, rowsOf, type Row } from '../../differences/rows.js';
import { sealOf } from '../../differences/seal.js';
import type { Circle, Item, Member } from '../../differences/types.js';
import type { Placement } from '../../plan/types.js';
import { differsPrefix, SHARED, WHOLE_FLEET, type Fact } from '../../tree/facts.js';
import { groupBy, sortedBy } from '../../util/collections.js';
import type { ClusterOutput } from '../emit.js';
import { factsOf } from '../facts.js';
import { entriesOf, type Entry } from '../layer.js';
import { groupOf } from '../objects.js';
import { authorOf, Causes, type Written } from './causes.js';

/** A namespace in one cluster. */
interface Side {
  readonly placement: Placement;
  readonly member: Member;
  items(): Written[];
}

function itemOf({ object }: Entry): Item {
  const { name, namespace } = object.metadata;
  return { group: groupOf(object), kind: object.kind, name, namespace, body: object };
}

function sidesOf({ plan, placements, layers, roots }: ClusterOutput, member: Member): Side[] {
  const layersOf = groupBy(layers, ({ section, name }) => (section === 'namespaces' ? name : undefined));
  const rootsOf = groupBy(
    roots.flatMap(({ entries }) => entries),
    (entry) => namespaceAppliedBy(itemOf(entry)),
  );
  return placements.map((placement) => {
    const { name } = placement.namespace;
    const items = (): Written[] => {
      const policies = new Map(plan.policies.get(placement)?.map((policy) => [policy.name, policy]));
      return [...(rootsOf.get(name) ?? []), ...entriesOf(layersOf.get(name) ?? [])].map((entry) => {
        const [item, { app, origin }] = [itemOf(entry), entry];
        const policy = origin === 'compiler' && isPolicy(item) ? policies.get(item.name) : undefined;
        return { ...item, app, origin, policy };
      });
    };
    return { placement, member, items };
  });
}

function factsOfRow(key: string, row: Row<Written>, causes: Causes): Fact[] {
  const [first] = row;
  const isEverywhere = row.length === first.circle.members.length;
  const isNamedApart = row.some(({ id }) => id !== first.id);
  const whys = causes.ofFields(row, differingKeys(row));
  if (isEverywhere && !isNamedApart && whys.size === 0) return [];
  const presence: ObjectRecord = {
    in: clustersOf(row),
    ...(!isEverywhere && causes.ofAbsence(row)),
    ids: isNamedApart ? Object.fromEntries(row.map(({ member, id }) => [member.name, id])) : undefined,
  };
  const fields = Object.fromEntries([...whys].map(([field, why]) => [field, fieldRecordOf(row, field, why)]));
  const content: ObjectRecord = row.length === 1 ? { seal: sealOf(first.meaning) } : { fields };
  return [
    { scope: WHOLE_FLEET, key, value: presence },
    ...(row.length === 1 || whys.size > 0 ? [{ scope: WHOLE_FLEET, key: key + CONTENT, value: content }] : []),
  ];
}

function factsOfCircle(sides: readonly Side[], circle: Circle, causes: Causes, prefix: string): Fact[] {
  const holdings = sides.flatMap((side) => holdingsOf(side.items(), side.member, circle));
  const rowIds = namedApart(holdings, authorOf);
  return [...rowsOf(holdings, (each) => rowIds.get(each))].flatMap(([id, row]) => factsOfRow(prefix + id, row, causes));
}

export interface Differences {
  readonly facts: readonly Fact[];
  /** The declarations whose waiver of `undeclared-difference` covers something. */
  readonly waived: readonly Subject[];
}

/**
 * Every difference between the clusters of a shared namespace, with its cause. `drift` loads no source, and takes any
 * other for a hand edit. What is alike leaves no trace here, so a change made in all clusters changes no fact.
 */
export function differenceFactsOf(outputs: readonly ClusterOutput[]): Differences {
  const clusters = sortedBy(outputs, ({ cluster }) => cluster.name).map((output) => {
    const own = new Map(factsOf(output).map(({ key, value }) => [key, value]));
    const member = memberOf(output.cluster.name, own, output.entries.map(itemOf));
    return { member, sides: sidesOf(output, member) };
  });
  const fleetRanges = fleetRangesOf(clusters.map(({ member }) => member));
  const byName = groupBy(
    clusters.flatMap(({ sides }) => sides),
    ({ placement }) => placement.namespace.name,
  );
  const [facts, waived]: [Fact[][], Subject[]] = [[], []];
  for (const [name, namesakes] of byName) {
    if (namesakes.length < 2) continue;
    const hosts = namesakes.filter(({ placement }) => !placement.guest);
    const groups = [...groupBy(hosts, ({ placement }) => placement.namespace)];
    const value = groups.map(([, sides]) => sides.map(({ member }) => member.name));
    facts.push([{ scope: WHOLE_FLEET, key: SHARED + name, value }]);
    for (const [namespace, sides] of groups.filter(([, { length }]) => length > 1)) {
      const circle = { namespace: name, members: sides.map(({ member }) => member), fleetRanges };
      const causes = new Causes(namespace);
      const prefix = differsPrefix(name, groups.length > 1 ? sides[0].member.name : undefined);
      facts.push(factsOfCircle(sides, circle, causes, prefix));
      waived.push(...causes.waived);
    }
  }
  return { facts: facts.flat(), waived };
}
