import { listAt } from '../../util/records.js';
import {
  type Check,
  fieldAt,
  hasTrustedUserNamespace,
  isUnsetOr,
  labelOf,
  type Pod,
  securityField,
  show,
} from './pod.js';

const DEFAULT_CAPABILITIES = [
  'AUDIT_WRITE',
  'CHOWN',
  'DAC_OVERRIDE',
  'FOWNER',
  'FSETID',
  'KILL',
  'MKNOD',
  'NET_BIND_SERVICE',
  'SETFCAP',
  'SETGID',
  'SETPCAP',
  'SETUID',
  'SYS_CHROOT',
];

/** Each allowed value, with the first policy minor that allows it. */
type AllowedSince = ReadonlyMap<unknown, number>;

const SAFE_SYSCTLS: AllowedSince = new Map([
  ['kernel.shm_rmid_forced', 0],
  ['net.ipv4.ip_local_port_range', 0],
  ['net.ipv4.ip_unprivileged_port_start', 0],
  ['net.ipv4.ping_group_range', 0],
  ['net.ipv4.tcp_syncookies', 0],
  ['net.ipv4.ip_local_reserved_ports', 27],
  ['net.ipv4.tcp_fin_timeout', 29],
  ['net.ipv4.tcp_keepalive_intvl', 29],
  ['net.ipv4.tcp_keepalive_probes', 29],
  ['net.ipv4.tcp_keepalive_time', 29],
  ['net.ipv4.tcp_rmem', 32],
  ['net.ipv4.tcp_wmem', 32],
  ['net.ipv4.tcp_notsent_lowat', 37],
  ['net.ipv4.tcp_slow_start_after_idle', 37],
]);

const SELINUX_TYPES: AllowedSince = new Map([
  ['', 0],
  ['container_t', 0],
  ['container_init_t', 0],
  ['container_kvm_t', 0],
  ['container_engine_t', 31],
]);

const HANDLERS = ['livenessProbe', 'readinessProbe', 'startupProbe', 'lifecycle.postStart', 'lifecycle.preStop'];
const HANDLER_HOSTS = HANDLERS.flatMap((handler) => [`${handler}.httpGet.host`, `${handler}.tcpSocket.host`]).map(
  (path) => path.split('.'),
);

function allows(allowed: AllowedSince, value: unknown, minor: number): boolean {
  return minor >= (allowed.get(value) ?? Infinity);
}

function* hostNamespaces(pod: Pod): Iterable<string> {
  for (const field of ['hostNetwork', 'hostPID', 'hostIPC']) {
    const value = fieldAt(pod.fields, field);
    if (!isUnsetOr(value, false)) yield `${pod.label} sets ${field} to ${show(value)}`;
  }
}

function* privileged(pod: Pod): Iterable<string> {
  for (const container of pod.containers) {
    if (!isUnsetOr(securityField(container, 'privileged'), false)) yield `${container.label} is privileged`;
  }
}

function* hostProcess(pod: Pod): Iterable<string> {
  for (const subject of [pod, ...pod.containers]) {
    const value = securityField(subject, 'windowsOptions', 'hostProcess');
    if (!isUnsetOr(value, false)) yield `${subject.label} runs as a Windows host process`;
  }
}

export function* capabilitiesBeyond(pod: Pod, allowed: readonly unknown[]): Iterable<string> {
  for (const container of pod.containers) {
    for (const capability of listAt(securityField(container, 'capabilities', 'add'))) {
      if (!allowed.includes(capability)) yield `${container.label} adds capability ${show(capability)}`;
    }
  }
}

export function* volumesOfType(pod: Pod, isRefused: (type: string) => boolean): Iterable<string> {
  for (const volume of listAt(pod.fields, 'volumes')) {
    // A volume with no source at all is fine: the API server makes it an emptyDir.
    const types = Object.keys(volume ?? {}).filter((key) => key !== 'name' && fieldAt(volume, key) !== undefined);
    for (const type of types.filter(isRefused)) yield `${labelOf('volume', volume)} is of type ${type}`;
  }
}

function* hostPorts(pod: Pod): Iterable<string> {
  for (const container of pod.containers) {
    for (const port of listAt(container.fields, 'ports')) {
      const hostPort = fieldAt(port, 'hostPort');
      if (!isUnsetOr(hostPort, 0)) yield `${container.label} uses hostPort ${show(hostPort)}`;
    }
  }
}

function* handlerHosts(pod: Pod, minor: number): Iterable<string> {
  if (minor < 34) return;
  for (const container of pod.containers) {
    for (const path of HANDLER_HOSTS) {
      const host = fieldAt(container.fields, ...path);
      if (!isUnsetOr(host, '')) yield `${container.label} sets ${path.join('.')} to ${show(host)}`;
    }
  }
}

function* unconfinedProfiles(pod: Pod, field: 'appArmorProfile' | 'seccompProfile'): Iterable<string> {
  for (const subject of [pod, ...pod.containers]) {
    if (securityField(subject, field) === undefined) continue;
    const type = securityField(subject, field, 'type');
    if (type !== 'RuntimeDefault' && type !== 'Localhost') yield `${subject.label} sets ${field}.type to ${show(type)}`;
  }
}

function* unconfinedAnnotations(
  pod: Pod,
  namesProfile: (key: string) => boolean,
  allowed: readonly unknown[],
): Iterable<string> {
  for (const [key, value] of pod.annotations) {
    const isLocal = typeof value === 'string' && value.startsWith('localhost/');
    if (namesProfile(key) && !isLocal && !allowed.includes(value ?? '')) yield `annotation ${key} is ${show(value)}`;
  }
}

function* appArmor(pod: Pod): Iterable<string> {
  const prefix = 'container.apparmor.security.beta.kubernetes.io/';
  yield* unconfinedProfiles(pod, 'appArmorProfile');
  yield* unconfinedAnnotations(pod, (key) => key.startsWith(prefix), ['', 'runtime/default']);
}

/** The field replaced the annotations in 1.19, and each version of the policy reads only one of the two. */
function seccomp(pod: Pod, minor: number): Iterable<string> {
  if (minor >= 19) return unconfinedProfiles(pod, 'seccompProfile');
  const names = pod.containers.map(({ fields }) => fieldAt(fields, 'name')).filter((name) => typeof name === 'string');
  const keys = [
    'seccomp.security.alpha.kubernetes.io/pod',
    ...names.map((name) => `container.seccomp.security.alpha.kubernetes.io/${name}`),
  ];
  return unconfinedAnnotations(pod, (key) => keys.includes(key), ['runtime/default', 'docker/default']);
}

function* seLinux(pod: Pod, minor: number): Iterable<string> {
  for (const subject of [pod, ...pod.containers]) {
    for (const field of ['type', 'user', 'role']) {
      const value = securityField(subject, 'seLinuxOptions', field) ?? '';
      const isAllowed = field === 'type' ? allows(SELINUX_TYPES, value, minor) : value === '';
      if (!isAllowed) yield `${subject.label} sets seLinuxOptions.${field} to ${show(value)}`;
    }
  }
}

export function* unmaskedProc(pod: Pod): Iterable<string> {
  for (const container of pod.containers) {
    const value = securityField(container, 'procMount');
    if (!isUnsetOr(value, 'Default')) yield `${container.label} sets procMount to ${show(value)}`;
  }
}

function* sysctls(pod: Pod, minor: number): Iterable<string> {
  for (const sysctl of listAt(securityField(pod, 'sysctls'))) {
    if (!allows(SAFE_SYSCTLS, fieldAt(sysctl, 'name'), minor)) yield `${pod.label} sets ${labelOf('sysctl', sysctl)}`;
  }
}

export const BASELINE_CHECKS: readonly Check[] = [
  hostNamespaces,
  privileged,
  hostProcess,
  (pod) => capabilitiesBeyond(pod, DEFAULT_CAPABILITIES),
  (pod) => volumesOfType(pod, (type) => type === 'hostPath'),
  hostPorts,
  handlerHosts,
  appArmor,
  seccomp,
  seLinux,
  (pod, minor) => (hasTrustedUserNamespace(pod, minor) ? [] : unmaskedProc(pod)),
  sysctls,
];
