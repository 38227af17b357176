import type { LabelMap } from '../labels.js';

export const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'] as const;

/**
 * A trait is anything that a pod can be selected by: `pod:KEY` and `namespace:KEY` for labels, or one of the constants
 * below. Both dialects come down to requirements on traits.
 */
export interface Requirement {
  readonly trait: string;
  readonly operator: (typeof OPERATORS)[number];
  readonly values: readonly string[];
}

/** All must hold, so an empty one selects every pod. */
export type Selector = readonly Requirement[];

export const POD_LABEL = 'pod:';
export const NAMESPACE_LABEL = 'namespace:';
export const NAMESPACE = `${NAMESPACE_LABEL}kubernetes.io/metadata.name`;
export const ACCOUNT = 'account';
/** Cilium's name for the pod's cluster. */
export const CLUSTER = 'cluster';

export function equals(trait: string, value: string): Requirement {
  return { trait, operator: 'In', values: [value] };
}

export function onTrait(trait: string, { operator, values }: Requirement): Requirement {
  return { trait, operator, values };
}

export function podsLabelled(namespace: string, labels: LabelMap): Selector {
  const selector = [equals(NAMESPACE, namespace)];
  for (const [key, value] of labels) selector.push(equals(POD_LABEL + key, value));
  return selector;
}

export function isPositive({ operator }: Requirement): boolean {
  return operator === 'In' || operator === 'Exists';
}

/** Whether it asks something of the pod itself, and not only of where it is. */
export function isAboutPod({ trait }: Requirement): boolean {
  return trait.startsWith(POD_LABEL) || trait === ACCOUNT;
}

/** Whether it asks for a namespace label other than the name, which only a Namespace object can show. */
export function isAboutNamespaceLabel({ trait }: Requirement): boolean {
  return trait.startsWith(NAMESPACE_LABEL) && trait !== NAMESPACE;
}

export function satisfies(traits: LabelMap, selector: Selector): boolean {
  return selector.every(({ trait, operator, values }) => {
    const value = traits.get(trait);
    const isHit = value !== undefined && (values.length === 0 || values.includes(value));
    return isHit === (operator === 'In' || operator === 'Exists');
  });
}

/** The values that `trait` is confined to, or undefined if it is not. */
export function valuesOf(selector: Selector, trait: string): string[] | undefined {
  const own = selector.filter((each) => each.trait === trait);
  const listed = own.find(({ operator }) => operator === 'In');
  return listed?.values.filter((value) => satisfies(new Map([[trait, value]]), own));
}

const KEYS = new WeakMap<Selector, string>();

/** Equal for equal selectors, and for no others: each text follows its length. */
export function keyOf(selector: Selector): string {
  let key = KEYS.get(selector);
  if (key !== undefined) return key;
  key = '';
  for (const { trait, operator, values } of selector) {
    key += `${operator}${trait.length}:${trait}`;
    for (const value of values) key += `${value.length}:${value}`;
  }
  KEYS.set(selector, key);
  return key;
}

/** As `kubectl --selector` takes it. */
export function describeSelector(selector: Selector): string {
  const words = selector.map(({ trait, operator, values }) => {
    const key = trait === ACCOUNT ? 'serviceAccount' : trait.slice(trait.indexOf(':') + 1);
    if (values.length === 0) return operator === 'Exists' ? key : `!${key}`;
    if (values.length === 1) return `${key}${operator === 'In' ? '=' : '!='}${values[0]}`;
    return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  });
  return words.join(',');
}
