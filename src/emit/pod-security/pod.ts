import { flatMapped } from '../../util/collections.js';
import { isPlainRecord, listAt, valueAt } from '../../util/records.js';

/** The pod or one of its containers: both carry a `securityContext`, and several checks treat them alike. */
export interface Subject {
  /** How a violation names it: `the pod`, `init container "migrate"`. */
  readonly label: string;
  readonly fields: unknown;
  readonly security: unknown;
}

/** A pod template, with the parts that many checks read found once. */
export interface Pod extends Subject {
  readonly annotations: readonly (readonly [key: string, value: unknown])[];
  readonly containers: readonly Subject[];
}

/** Yields a phrase for each thing that version `1.<minor>` of the policy refuses. */
export type Check = (pod: Pod, minor: number) => Iterable<string>;

const CONTAINER_LISTS = [
  ['initContainers', 'init container'],
  ['containers', 'container'],
  ['ephemeralContainers', 'ephemeral container'],
] as const;

export function readPod(metadata: unknown, spec: unknown): Pod {
  const annotations = valueAt(metadata, 'annotations');
  return {
    label: 'the pod',
    fields: spec,
    security: valueAt(spec, 'securityContext'),
    annotations: isPlainRecord(annotations) ? Object.entries(annotations) : [],
    containers: flatMapped(CONTAINER_LISTS, ([list, noun]) =>
      listAt(spec, list).map((fields) => ({
        label: labelOf(noun, fields),
        fields,
        security: valueAt(fields, 'securityContext'),
      })),
    ),
  };
}

export function labelOf(noun: string, fields: unknown): string {
  const name = fieldAt(fields, 'name');
  return name === undefined ? `an unnamed ${noun}` : `${noun} ${show(name)}`;
}

/** Kubernetes reads `null` as an absent field. */
export function fieldAt(value: unknown, ...path: readonly string[]): unknown {
  return valueAt(value, ...path) ?? undefined;
}

export function securityField(subject: Subject, ...path: readonly string[]): unknown {
  return valueAt(subject.security, ...path) ?? undefined;
}

/** Checks list what is allowed, never what is refused, so that a value of the wrong type, such as `"yes"`, fails. */
export function isUnsetOr(value: unknown, ...allowed: readonly unknown[]): boolean {
  return value === undefined || allowed.includes(value);
}

/** The pod's root user is an unprivileged one on the node. The standards trust this from 1.35. */
export function hasTrustedUserNamespace(pod: Pod, minor: number): boolean {
  return minor >= 35 && fieldAt(pod.fields, 'hostUsers') === false;
}

/** Collections are not spelt out: YAML aliases can make them cyclic or huge. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (value === undefined || value === null) return 'nothing';
  return Array.isArray(value) ? '[…]' : '{…}';
}
