import type { PropPath } from '../diagnostics/rule.js';
import { groupBy, sortedBy } from '../util/collections.js';
import { isPlainRecord, listAt, valueAt } from '../util/records.js';
import { fieldsOf } from './fields.js';
import { ciliumPeerKeys, ciliumPeers, isResolver, plainPeers, UNPLACED } from './policy-peers.js';
import type { Peer, Viewpoint } from './policy-peers.js';
import { ciliumOpenings, describeOpenings, plainOpenings, type Opening } from './policy-ports.js';
import { ciliumSelection, plainSelection, type Selection } from './selectors.js';
import { digestOf, omitting } from './spelling.js';
import type { Field, Item, Meaning } from './types.js';

const DIRECTIONS = ['ingress', 'egress'] as const;
type Direction = (typeof DIRECTIONS)[number];

const PLAIN_KEYS = ['podSelector', 'policyTypes', 'ingress', 'egress'];
const CILIUM_KEYS = ['endpointSelector', 'description', 'ingress', 'egress', 'ingressDeny', 'egressDeny'];

interface Grant {
  readonly peer: Peer;
  readonly openings: readonly Opening[];
  readonly at: PropPath;
}

export function isPolicy({ group, kind }: Item): boolean {
  if (group === 'cilium.io') return kind === 'CiliumNetworkPolicy' || kind === 'CiliumClusterwideNetworkPolicy';
  return group === 'networking.k8s.io' && kind === 'NetworkPolicy';
}

/** Says where each part holds, from the policy's own cluster, unless all of it holds there. */
function clausesOf(grants: readonly Grant[], viewpoint: Viewpoint, unplaced: string): Map<string, PropPath> {
  const { member, circle } = viewpoint;
  const placeOf = ({ peer }: Grant): string => (peer.place === UNPLACED ? unplaced : (peer.place ?? member.name));
  const parts = [...groupBy(grants, placeOf)].map(([place, alike]) => ({
    place,
    ports: describeOpenings(alike.flatMap(({ openings }) => openings)),
    at: alike[0].at,
  }));
  const others = parts.filter(
    ({ place }) => place !== member.name && circle.members.some(({ name }) => name === place),
  );
  const isAllOthers =
    others.length === circle.members.length - 1 && new Set(others.map(({ ports }) => ports)).size === 1;
  const clauses = parts.map((part): [string, PropPath] => {
    const { place, ports, at } = part;
    if (place === member.name) return [parts.length > 1 ? `${ports} here` : ports, at];
    if (place === UNPLACED) return [`${ports}, naming no cluster`, at];
    return [`${ports} in ${isAllOthers && others.includes(part) ? 'every other cluster' : place}`, at];
  });
  return new Map(sortedBy(clauses, ([clause]) => `${Number(!clause.endsWith(' here'))}${clause}`));
}

/** One field for each peer, so that neither the order of rules nor the way they are split makes a difference. */
function ruleFields(spec: unknown, at: PropPath, list: string, isCilium: boolean, viewpoint: Viewpoint): Field[] {
  const direction: Direction = list.startsWith('ingress') ? 'ingress' : 'egress';
  const side = direction === 'ingress' ? 'from' : 'to';
  const grants = listAt(spec, list).flatMap((rule, index): Grant[] => {
    const openings = isCilium ? ciliumOpenings(rule, ciliumPeerKeys(rule, side)) : plainOpenings(rule, side);
    const peers = (isCilium ? ciliumPeers : plainPeers)(rule, side, viewpoint);
    return peers.map((peer) => ({ peer, openings, at: [...at, list, index, ...peer.at] }));
  });
  return [...groupBy(grants, ({ peer }) => peer.text).values()].map((alike) => {
    const [{ peer, at: first }] = alike;
    const path = `${list} ${side} ${peer.text}`;
    const clauses = clausesOf(alike, viewpoint, UNPLACED);
    const local = alike.some((each) => each.peer.place === UNPLACED)
      ? clausesOf(alike, viewpoint, viewpoint.member.name)
      : clauses;
    const [text = '', ifLocal = ''] = [clauses, local].map((each) => JSON.stringify([...each.keys()].join('; ')));
    const rule = { direction, pods: peer.pods, isResolver: isResolver(peer, viewpoint.member), clauses, ifLocal };
    return { key: `${list}#${digestOf(path)}`, path, at: first, text, rule };
  });
}

function isolated(spec: unknown, isCilium: boolean): unknown[] {
  const has = (list: string): boolean => listAt(spec, list).length > 0;
  if (isCilium) return DIRECTIONS.filter((direction) => has(direction) || has(`${direction}Deny`));
  const types = listAt(spec, 'policyTypes');
  if (types.length === 0) return has('egress') ? [...DIRECTIONS] : ['ingress'];
  const known = DIRECTIONS.filter((each) => types.includes(each === 'ingress' ? 'Ingress' : 'Egress'));
  return [...known, ...types.filter((type) => type !== 'Ingress' && type !== 'Egress')];
}

export function subjectOf({ group }: Item, spec: unknown, home: string | undefined): Selection {
  return group === 'cilium.io'
    ? ciliumSelection(valueAt(spec, 'endpointSelector'), home)
    : plainSelection(valueAt(spec, 'podSelector'), undefined, home);
}

function specFields(item: Item, spec: unknown, at: PropPath, viewpoint: Viewpoint): Field[] {
  const isCilium = item.group === 'cilium.io';
  const keys = isCilium ? CILIUM_KEYS : PLAIN_KEYS;
  const [selector = '', ...rest] = keys;
  const field = (path: string, key: string, value: unknown): Field => {
    return { key: path, path, at: [...at, key], text: JSON.stringify(value) };
  };
  const { text, clusters } = subjectOf(item, spec, viewpoint.home);
  const places = clusters?.map((name) => (name === viewpoint.member.ciliumName ? 'this cluster' : name));
  const lists = rest.filter((key) => /^(?:in|e)gress/.test(key));
  // Whatever is not read above is compared as it is written, such as a list that is none.
  const unread = omitting(spec, ...keys.filter((key) => !lists.includes(key) || Array.isArray(valueAt(spec, key))));
  // Cilium drops a policy that has no selector.
  const hasSubject = !isCilium || isPlainRecord(valueAt(spec, selector));
  return [
    ...(hasSubject ? [field('selector', selector, places ? `${text} of ${places.join(', ')}` : text)] : []),
    field('isolation', 'policyTypes', isolated(spec, isCilium)),
    ...lists.flatMap((list) => ruleFields(spec, at, list, isCilium, viewpoint)),
    ...[...fieldsOf({ spec: unread }, '').fields.values()]
      .filter(({ path }) => path !== 'spec')
      .map((each) => ({ ...each, at: [...at, ...each.at.slice(1)], parent: undefined })),
  ];
}

/** Adds what the `spec` or `specs` of a policy say. Unlike the reader of flows, it leaves nothing out. */
export function addPolicyFields({ fields }: Meaning, item: Item, viewpoint: Viewpoint): void {
  const specs: [unknown, PropPath][] = [
    ...(item.body.spec ? [[item.body.spec, ['spec']] satisfies [unknown, PropPath]] : []),
    ...listAt(item.body, 'specs').map((spec, index): [unknown, PropPath] => [spec, ['specs', index]]),
  ];
  for (const [index, [spec, at]] of specs.entries()) {
    const prefix = index === 0 ? '' : `spec ${index + 1}: `;
    for (const field of specFields(item, spec, at, viewpoint)) {
      const key = prefix + field.key;
      fields.set(key, index === 0 ? field : { ...field, key, path: prefix + field.path });
    }
  }
}
