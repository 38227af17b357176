import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { podSecurityViolations } from '../src/emit/pod-security/standards.js';
import { podTemplateOf } from '../src/emit/pod-security/templates.js';

const HARDENED = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
const CONFINED = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } };

/** A pod that passes `restricted`, with the given changes. */
function template({ annotations = {}, spec = {}, pod = {}, container = {}, context = {} }) {
  const containers = [{ name: 'web', securityContext: { ...HARDENED, ...context }, ...container }];
  return { metadata: { annotations }, spec: { containers, securityContext: { ...CONFINED, ...pod }, ...spec } };
}

const adds = (capability) => ({ context: { capabilities: { drop: ['ALL'], add: [capability] } } });
const sysctl = (name) => ({ pod: { sysctls: [{ name, value: '1' }] } });
const volume = (source) => ({ spec: { volumes: [{ name: 'data', ...source }] } });
const APPARMOR = 'container.apparmor.security.beta.kubernetes.io/web';
const SECCOMP = 'container.seccomp.security.alpha.kubernetes.io/web';
const WINDOWS = { os: { name: 'windows' } };

// A name, the change, the one violation that it causes, and the nearest change that passes.
const REFUSED = {
  baseline: [
    [
      'the host network',
      { spec: { hostNetwork: true } },
      'the pod sets hostNetwork to true',
      { spec: { hostNetwork: false } },
    ],
    ['host processes', { spec: { hostPID: true } }, 'the pod sets hostPID to true', { spec: { hostPID: null } }],
    ['a flag that is not a boolean', { spec: { hostIPC: 'yes' } }, 'the pod sets hostIPC to "yes"', {}],
    [
      'a privileged container',
      { context: { privileged: true } },
      'container "web" is privileged',
      { context: { privileged: false } },
    ],
    [
      'a Windows host process',
      { pod: { windowsOptions: { hostProcess: true } } },
      'the pod runs as a Windows host process',
      { pod: { windowsOptions: {} } },
    ],
    ['an extra capability', adds('NET_RAW'), 'container "web" adds capability "NET_RAW"', adds('CHOWN')],
    ['a host path', volume({ hostPath: { path: '/' } }), 'volume "data" is of type hostPath', volume({ nfs: {} })],
    [
      'a host port',
      { container: { ports: [{ hostPort: 80 }] } },
      'container "web" uses hostPort 80',
      { container: { ports: [{ hostPort: 0 }] } },
    ],
    [
      'a hook to another host',
      { container: { lifecycle: { preStop: { httpGet: { host: 'db' } } } } },
      'container "web" sets lifecycle.preStop.httpGet.host to "db"',
      { container: { lifecycle: { preStop: { httpGet: { host: '' } } } } },
    ],
    [
      'no AppArmor',
      { pod: { appArmorProfile: { type: 'Unconfined' } } },
      'the pod sets appArmorProfile.type to "Unconfined"',
      { pod: { appArmorProfile: { type: 'Localhost' } } },
    ],
    [
      'no AppArmor, by annotation',
      { annotations: { [APPARMOR]: 'unconfined' } },
      `annotation ${APPARMOR} is "unconfined"`,
      { annotations: { [APPARMOR]: 'localhost/web' } },
    ],
    [
      'no seccomp',
      { context: { seccompProfile: { type: 'Unconfined' } } },
      'container "web" sets seccompProfile.type to "Unconfined"',
      { pod: { seccompProfile: null } },
    ],
    [
      'an SELinux type',
      { pod: { seLinuxOptions: { type: 'spc_t' } } },
      'the pod sets seLinuxOptions.type to "spc_t"',
      { pod: { seLinuxOptions: { type: 'container_t' } } },
    ],
    [
      'an SELinux user',
      { context: { seLinuxOptions: { user: 'root' } } },
      'container "web" sets seLinuxOptions.user to "root"',
      { context: { seLinuxOptions: { level: 's0' } } },
    ],
    [
      'an unmasked /proc',
      { context: { procMount: 'Unmasked' } },
      'container "web" sets procMount to "Unmasked"',
      { context: { procMount: 'Default' } },
    ],
    [
      'an unsafe sysctl',
      sysctl('kernel.msgmax'),
      'the pod sets sysctl "kernel.msgmax"',
      sysctl('net.ipv4.tcp_syncookies'),
    ],
  ],
  restricted: [
    ['an inline NFS volume', volume({ nfs: {} }), 'volume "data" is of type nfs', volume({ nfs: null })],
    ['a host path, once', volume({ hostPath: {} }), 'volume "data" is of type hostPath', volume({ image: {} })],
    [
      'privilege escalation',
      { context: { allowPrivilegeEscalation: null } },
      'container "web" does not set allowPrivilegeEscalation to false',
      {},
    ],
    [
      'a container that may be root',
      { pod: { runAsNonRoot: null } },
      'container "web" does not set runAsNonRoot to true',
      { pod: { runAsNonRoot: null }, context: { runAsNonRoot: true } },
    ],
    [
      'a pod that may be root, whatever its containers say',
      { pod: { runAsNonRoot: false }, context: { runAsNonRoot: true } },
      'the pod sets runAsNonRoot to false',
      {},
    ],
    ['user 0', { context: { runAsUser: 0 } }, 'container "web" sets runAsUser to 0', { context: { runAsUser: 1 } }],
    [
      'an unset seccomp profile',
      { pod: { seccompProfile: null } },
      'container "web" has no seccompProfile',
      { pod: { seccompProfile: null }, context: CONFINED },
    ],
    [
      'kept capabilities',
      { context: { capabilities: { drop: ['all'] } } },
      'container "web" does not drop capability "ALL"',
      {},
    ],
    ['a default capability', adds('CHOWN'), 'container "web" adds capability "CHOWN"', adds('NET_BIND_SERVICE')],
  ],
};

describe.each(['baseline', 'restricted'])('%s', (level) => {
  test.each(REFUSED[level])('refuses %s', (_name, change, violation, nearest) => {
    expect(podSecurityViolations(template(change), level, 34)).toEqual([violation]);
    expect(podSecurityViolations(template(change), 'restricted', 34)).toContain(violation);
    expect(podSecurityViolations(template(change), 'privileged', 34)).toEqual([]);
    expect(podSecurityViolations(template(nearest), level, 34)).toEqual([]);
  });
});

describe('policy versions', () => {
  const unmasked = { spec: { hostUsers: false }, context: { procMount: 'Unmasked' } };
  const admits = (change, level, minor) => podSecurityViolations(template(change), level, minor).length === 0;

  test.each([
    ['privilege escalation', 8, 'restricted', { context: { allowPrivilegeEscalation: true } }],
    ['an unconfined seccomp field', 19, 'baseline', { pod: { seccompProfile: { type: 'Unconfined' } } }],
    ['an unset seccomp profile', 19, 'restricted', { pod: { seccompProfile: null } }],
    ['kept capabilities', 22, 'restricted', { context: { capabilities: null } }],
    ['user 0', 23, 'restricted', { pod: { runAsUser: 0 } }],
    ['a probe of another host', 34, 'baseline', { container: { startupProbe: { tcpSocket: { host: 'db' } } } }],
  ])('%s is refused from 1.%i', (_name, minor, level, change) => {
    expect([admits(change, level, minor - 1), admits(change, level, minor)]).toEqual([true, false]);
  });

  test.each([
    ['an unconfined seccomp annotation', 19, 'baseline', { annotations: { [SECCOMP]: 'unconfined' } }],
    [
      'a Windows pod',
      25,
      'restricted',
      { spec: WINDOWS, pod: { seccompProfile: null }, container: { securityContext: {} } },
    ],
    ['reserving ports', 27, 'baseline', sysctl('net.ipv4.ip_local_reserved_ports')],
    ['tuning keep-alive', 29, 'baseline', sysctl('net.ipv4.tcp_keepalive_time')],
    ['a container engine', 31, 'baseline', { pod: { seLinuxOptions: { type: 'container_engine_t' } } }],
    ['tuning buffers', 32, 'baseline', sysctl('net.ipv4.tcp_rmem')],
    ['an unmasked /proc in a user namespace', 35, 'baseline', unmasked],
    [
      'root in a user namespace',
      35,
      'restricted',
      { spec: { hostUsers: false }, pod: { runAsNonRoot: false, runAsUser: 0 } },
    ],
    ['tuning slow start', 37, 'baseline', sysctl('net.ipv4.tcp_slow_start_after_idle')],
  ])('%s is admitted from 1.%i', (_name, minor, level, change) => {
    expect([admits(change, level, minor - 1), admits(change, level, minor)]).toEqual([false, true]);
  });

  test('restricted never admits an unmasked /proc', () => {
    expect(admits(unmasked, 'restricted', 35)).toBe(false);
  });
});

test('every kind of container is judged, and named', () => {
  const securityContext = { privileged: true };
  const spec = {
    initContainers: [{ name: 'migrate', securityContext }],
    containers: [{ securityContext }],
    ephemeralContainers: [{ name: 'debug', securityContext }],
  };
  expect(podSecurityViolations({ metadata: undefined, spec }, 'baseline', 34)).toEqual([
    'init container "migrate" is privileged',
    'an unnamed container is privileged',
    'ephemeral container "debug" is privileged',
  ]);
});

describe('podTemplateOf', () => {
  const pod = template({});

  test.each([
    ['v1', 'Pod', pod],
    ['v1', 'ReplicationController', { spec: { template: pod } }],
    ['apps/v1', 'Deployment', { spec: { template: pod } }],
    ['apps/v1', 'StatefulSet', { spec: { template: pod } }],
    ['apps/v1', 'DaemonSet', { spec: { template: pod } }],
    ['apps/v1', 'ReplicaSet', { spec: { template: pod } }],
    ['batch/v1', 'Job', { spec: { template: pod } }],
    ['batch/v1', 'CronJob', { spec: { jobTemplate: { spec: { template: pod } } } }],
  ])('reads a %s %s', (apiVersion, kind, body) => {
    expect(podTemplateOf({ apiVersion, kind, ...body })).toEqual(pod);
  });

  test.each([
    [
      'a custom kind of the same name',
      { apiVersion: 'batch.volcano.sh/v1alpha1', kind: 'Job', spec: { template: pod } },
    ],
    ['a kind without pods', { apiVersion: 'v1', kind: 'Service', spec: { template: pod } }],
    ['a workload without a template', { apiVersion: 'apps/v1', kind: 'Deployment', spec: {} }],
    ['an empty document', null],
  ])('ignores %s', (_name, object) => {
    expect(podTemplateOf(object)).toBeUndefined();
  });

  test('a claim template replaces the volume of the same name', () => {
    const volumes = [{ name: 'data', hostPath: { path: '/' } }, { name: 'tmp' }];
    const spec = { template: { spec: { volumes } }, volumeClaimTemplates: [{ metadata: { name: 'data' } }] };
    expect(podTemplateOf({ apiVersion: 'apps/v1', kind: 'StatefulSet', spec }).spec.volumes).toEqual([
      { name: 'data', persistentVolumeClaim: { claimName: 'data' } },
      { name: 'tmp' },
    ]);
  });
});

test('no value, in any field that a check reads, makes it throw', () => {
  const cyclic = [];
  cyclic.push(cyclic);
  const oddValues = [cyclic, null, undefined, 'text', 1n, [null], Object.create(null), { toString: 1 }];
  const junk = [...oddValues, ...fc.sample(fc.anything({ maxDepth: 2 }), { seed: 1, numRuns: 8 })];

  function* spoilt(value) {
    yield* junk;
    if (typeof value !== 'object' || value === null) return;
    for (const [key, child] of Object.entries(value)) {
      for (const odd of spoilt(child)) yield Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: odd });
    }
  }

  for (const [, change] of [...REFUSED.baseline, ...REFUSED.restricted]) {
    for (const spec of spoilt({ template: template(change), volumeClaimTemplates: [{ metadata: { name: 'logs' } }] })) {
      const found = podTemplateOf({ apiVersion: 'apps/v1', kind: 'StatefulSet', spec });
      for (const minor of found ? [18, 37] : []) podSecurityViolations(found, 'restricted', minor);
    }
  }
});
