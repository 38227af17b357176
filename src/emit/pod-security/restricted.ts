import { capabilitiesBeyond, unmaskedProc, volumesOfType } from './baseline.js';
import { listAt } from '../../util/records.js';
import {
  type Check,
  fieldAt,
  hasTrustedUserNamespace,
  isUnsetOr,
  type Pod,
  securityField,
  show,
  type Subject,
} from './pod.js';

const VOLUME_TYPES = [
  'configMap',
  'csi',
  'downwardAPI',
  'emptyDir',
  'ephemeral',
  'image',
  'persistentVolumeClaim',
  'projected',
  'secret',
];

/** A Windows pod may not set the Linux-only fields, so from 1.25 the standards stop asking for them. */
function isExemptAsWindows(pod: Pod, minor: number): boolean {
  return minor >= 25 && fieldAt(pod.fields, 'os', 'name') === 'windows';
}

/** The containers that neither set a field nor inherit it from the pod. */
function containersWithout(pod: Pod, field: string): readonly Subject[] {
  if (securityField(pod, field) !== undefined) return [];
  return pod.containers.filter((container) => securityField(container, field) === undefined);
}

function* privilegeEscalation(pod: Pod, minor: number): Iterable<string> {
  if (minor < 8 || isExemptAsWindows(pod, minor)) return;
  for (const container of pod.containers) {
    if (securityField(container, 'allowPrivilegeEscalation') !== false) {
      yield `${container.label} does not set allowPrivilegeEscalation to false`;
    }
  }
}

function* nonRoot(pod: Pod, minor: number): Iterable<string> {
  if (hasTrustedUserNamespace(pod, minor)) return;
  for (const subject of [pod, ...pod.containers]) {
    const value = securityField(subject, 'runAsNonRoot');
    if (!isUnsetOr(value, true)) yield `${subject.label} sets runAsNonRoot to ${show(value)}`;
    if (minor >= 23 && securityField(subject, 'runAsUser') === 0) yield `${subject.label} sets runAsUser to 0`;
  }
  for (const { label } of containersWithout(pod, 'runAsNonRoot')) yield `${label} does not set runAsNonRoot to true`;
}

/** Baseline already refuses a profile of the wrong type. */
function* seccompIsSet(pod: Pod, minor: number): Iterable<string> {
  if (minor < 19 || isExemptAsWindows(pod, minor)) return;
  for (const { label } of containersWithout(pod, 'seccompProfile')) yield `${label} has no seccompProfile`;
}

function* capabilities(pod: Pod, minor: number): Iterable<string> {
  if (minor < 22 || isExemptAsWindows(pod, minor)) return;
  yield* capabilitiesBeyond(pod, ['NET_BIND_SERVICE']);
  for (const container of pod.containers) {
    const dropped = listAt(securityField(container, 'capabilities', 'drop'));
    if (!dropped.includes('ALL')) yield `${container.label} does not drop capability "ALL"`;
  }
}

/** What `restricted` asks for on top of `baseline`. */
export const RESTRICTED_CHECKS: readonly Check[] = [
  (pod) => volumesOfType(pod, (type) => !VOLUME_TYPES.includes(type)),
  privilegeEscalation,
  nonRoot,
  seccompIsSet,
  capabilities,
  // Unlike baseline, this level makes no exception for a user namespace.
  unmaskedProc,
];
