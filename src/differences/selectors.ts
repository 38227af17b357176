import { sortedUnique } from '../util/collections.js';
import { isPlainRecord, listAt, valueAt } from '../util/records.js';
import { canonicalJson, omitting } from './spelling.js';
import type { PodsNamed } from './types.js';

const NAMESPACE_NAME = 'kubernetes.io/metadata.name';
const CILIUM_NAMESPACE = 'io.kubernetes.pod.namespace';
const CILIUM_NAMESPACE_LABELS = 'io.cilium.k8s.namespace.labels.';
export const CILIUM_CLUSTER = 'io.cilium.k8s.policy.cluster';

interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values: readonly string[];
}

/** A set of pods, in no dialect. */
export interface Selection extends PodsNamed {
  /** Such as `pods app=web in namespace shop`, without the cluster. */
  readonly text: string;
  /** Cilium's names for the clusters that it is confined to. */
  readonly clusters: readonly string[] | undefined;
}

function wordOf(value: unknown): string {
  return typeof value === 'string' ? value : canonicalJson(value);
}

/** What no selector has is kept as a requirement of its own, so that it still makes a difference. */
function requirementsIn(selector: unknown): Requirement[] {
  const [labels, expressions] = ['matchLabels', 'matchExpressions'].map((key) => valueAt(selector, key));
  const known = [
    ...(isPlainRecord(labels) ? ['matchLabels'] : []),
    ...(Array.isArray(expressions) ? ['matchExpressions'] : []),
  ];
  const rest = isPlainRecord(selector) ? omitting(selector, ...known) : { selector };
  return [
    ...Object.entries(isPlainRecord(labels) ? labels : {}).map(([key, value]) => ({
      key,
      operator: 'In',
      values: [wordOf(value)],
    })),
    ...listAt(selector, 'matchExpressions').map((each) => ({
      key: wordOf(valueAt(each, 'key')),
      operator: [valueAt(each, 'operator'), ...Object.entries(omitting(each, 'key', 'operator', 'values'))]
        .map(wordOf)
        .join(' '),
      values: sortedUnique(listAt(each, 'values').map(wordOf)),
    })),
    ...Object.entries(rest).flatMap(([key, value]) =>
      value ? [{ key, operator: 'is', values: [wordOf(value)] }] : [],
    ),
  ];
}

function onlyValue({ operator, values }: Requirement): string | undefined {
  return operator === 'In' && values.length === 1 ? values[0] : undefined;
}

function describe(requirements: readonly Requirement[]): string {
  const words = requirements.map((each) => {
    const { key, operator, values } = each;
    if (onlyValue(each) !== undefined) return `${key}=${values[0]}`;
    return `${key} ${operator}${values.length > 0 ? ` (${values.join(',')})` : ''}`;
  });
  return sortedUnique(words).join(',');
}

function selection(pods: readonly Requirement[], namespaces: readonly Requirement[]): Selection {
  const confining = pods.find(({ key, operator, values }) => key === CILIUM_CLUSTER && operator === 'In' && values[0]);
  const own = pods.filter((each) => each !== confining);
  // Every namespace has a name.
  const [first, ...more] = namespaces.filter(({ key, operator }) => key !== NAMESPACE_NAME || operator !== 'Exists');
  const namespace = first?.key === NAMESPACE_NAME && more.length === 0 ? onlyValue(first) : undefined;
  const others = first ? `namespaces ${describe([first, ...more])}` : 'any namespace';
  const who = own.length > 0 ? `pods ${describe(own)}` : 'all pods';
  return {
    text: `${who} in ${namespace === undefined ? others : `namespace ${namespace}`}`,
    namespace,
    labels: new Map(own.flatMap((each) => (onlyValue(each) === undefined ? [] : [[each.key, each.values[0] ?? '']]))),
    clusters: confining?.values,
  };
}

function named(namespace: string | undefined): Requirement[] {
  return namespace === undefined ? [] : [{ key: NAMESPACE_NAME, operator: 'In', values: [namespace] }];
}

/** `home` is the policy's namespace, which is meant where no other is given. */
export function plainSelection(pods: unknown, namespaces: unknown, home: string | undefined): Selection {
  return selection(requirementsIn(pods), namespaces ? requirementsIn(namespaces) : named(home));
}

export function ciliumSelection(selector: unknown, home: string | undefined): Selection {
  const [pods, namespaces]: [Requirement[], Requirement[]] = [[], []];
  for (const each of requirementsIn(selector)) {
    const key = each.key.replace(/^(?:k8s|any):/, '');
    const as = (name: string): Requirement => ({ key: name, operator: each.operator, values: each.values });
    if (key === CILIUM_NAMESPACE) namespaces.push(as(NAMESPACE_NAME));
    else if (!key.startsWith(CILIUM_NAMESPACE_LABELS)) pods.push(as(key));
    else namespaces.push(as(key.slice(CILIUM_NAMESPACE_LABELS.length)));
  }
  return selection(pods, namespaces.length > 0 ? namespaces : named(home));
}
