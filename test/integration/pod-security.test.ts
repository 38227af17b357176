import { beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { podSecurityViolations } from '../../src/emit/pod-security/standards.js';
import { succeeded, useApiServer } from './harness/api-server.js';
import { describeWithJudges } from './harness/judges.js';

/** How a pod differs from one that just passes `restricted`. `pod` and `context` are the two security contexts. */
type Change = Partial<Record<'annotations' | 'spec' | 'pod' | 'container' | 'context', object>>;

function template(changes: readonly Change[], containerList = 'containers') {
  const merged = (part: keyof Change) => Object.assign({}, ...changes.map((change) => change[part]));
  const image = 'registry.example/web:1';
  const hardened = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
  const changed = {
    name: 'web',
    image,
    securityContext: { ...hardened, ...merged('context') },
    ...merged('container'),
  };
  const spec = {
    containers: [{ name: 'other', image, securityContext: hardened }],
    [containerList]: [changed],
    securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' }, ...merged('pod') },
    ...merged('spec'),
  };
  return { metadata: { annotations: merged('annotations') }, spec };
}

const inEitherContext = (...settings: object[]): Change[] =>
  settings.flatMap((each) => [{ pod: each }, { context: each }]);

const SYSCTLS = [
  ...['kernel.msgmax', 'kernel.shm_rmid_forced', 'net.ipv4.ip_local_reserved_ports', 'net.ipv4.tcp_keepalive_time'],
  ...['net.ipv4.tcp_rmem', 'net.ipv4.tcp_slow_start_after_idle'],
];
const VOLUMES = [
  {},
  { hostPath: { path: '/data' } },
  { nfs: { server: 'nfs.example', path: '/data' } },
  { csi: { driver: 'csi.example' } },
  { persistentVolumeClaim: { claimName: 'data' } },
];

// No Pod is stored and there is no node, so the hosts and paths named here are never contacted.
const CHANGES: Change[] = [
  {},
  ...['hostNetwork', 'hostPID', 'hostIPC'].map((field) => ({ spec: { [field]: true } })),
  ...VOLUMES.map((source) => ({ spec: { volumes: [{ name: 'data', ...source }] } })),
  ...SYSCTLS.map((name) => ({ pod: { sysctls: [{ name, value: '1' }] } })),
  ...['NET_BIND_SERVICE', 'CHOWN', 'NET_RAW'].map((name) => ({
    context: { capabilities: { drop: ['ALL'], add: [name] } },
  })),
  { context: { capabilities: { drop: ['all'] } } },
  { context: { capabilities: null } },
  { context: { allowPrivilegeEscalation: null } },
  { context: { privileged: true, allowPrivilegeEscalation: true } },
  { spec: { hostUsers: false }, context: { procMount: 'Unmasked' } },
  { spec: { hostUsers: false }, pod: { runAsNonRoot: false, runAsUser: 0 } },
  ...inEitherContext({ runAsNonRoot: false }, { runAsNonRoot: null }, { runAsUser: 0 }, { runAsUser: 1000 }),
  { pod: { runAsNonRoot: null }, context: { runAsNonRoot: true } },
  { pod: { runAsNonRoot: false }, context: { runAsNonRoot: true } },
  ...inEitherContext({ seccompProfile: null }, { seccompProfile: { type: 'Unconfined' } }),
  { pod: { seccompProfile: null }, context: { seccompProfile: { type: 'Localhost', localhostProfile: 'web' } } },
  { annotations: { 'container.seccomp.security.alpha.kubernetes.io/web': 'unconfined' } },
  ...inEitherContext({ appArmorProfile: { type: 'Unconfined' } }, { appArmorProfile: { type: 'RuntimeDefault' } }),
  ...['unconfined', 'localhost/web'].map((profile) => ({
    annotations: { 'container.apparmor.security.beta.kubernetes.io/web': profile },
  })),
  ...inEitherContext({ seLinuxOptions: { type: 'container_engine_t' } }, { seLinuxOptions: { user: 'root' } }),
  ...[{ type: 'spc_t' }, { role: 'admin' }, { level: 's0' }].map((seLinuxOptions) => ({ pod: { seLinuxOptions } })),
  ...[0, 80].map((hostPort) => ({ container: { ports: [{ containerPort: 80, hostPort }] } })),
  { container: { readinessProbe: { tcpSocket: { host: 'db.example', port: 80 } } } },
  { container: { lifecycle: { preStop: { httpGet: { host: 'db.example', port: 80 } } } } },
  { spec: { os: { name: 'windows' } }, pod: { seccompProfile: null }, container: { securityContext: {} } },
  { spec: { hostNetwork: true }, pod: { windowsOptions: { hostProcess: true } } },
];

/** Each version at which the standards changed, and the one before it. */
const MINORS = [7, 8, 18, 19, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35];
const POLICIES = (['baseline', 'restricted'] as const).flatMap((level) => MINORS.map((minor) => ({ level, minor })));
type Policy = (typeof POLICIES)[number];

describeWithJudges('Pod Security, offline and on a real API server', ['etcd', 'kube-apiserver'], () => {
  const server = useApiServer();
  let serverMinor: number;

  beforeAll(async () => {
    serverMinor = parseInt(String(succeeded(await server.get('/version')).body.minor));
    for (const { level, minor } of POLICIES) {
      await server.createNamespace(`${level}-${minor}`, {
        'pod-security.kubernetes.io/enforce': level,
        'pod-security.kubernetes.io/enforce-version': `v1.${minor}`,
      });
    }
  });

  /** `undefined` where the server finds the Pod invalid, which it does before it asks Pod Security. */
  async function verdicts(pod: ReturnType<typeof template>, { level, minor }: Policy) {
    const { ok, body, message } = await server.tryPod(`${level}-${minor}`, pod);
    if (body.reason === 'Invalid') return undefined;
    if (!ok) expect(message).toContain('violates PodSecurity');
    const violations = podSecurityViolations(pod, level, Math.min(minor, serverMinor));
    return { agree: ok === (violations.length === 0), admitted: ok, level, minor, message, violations };
  }

  test.each(CHANGES)('agree at every level and version on %j', async (change) => {
    const all = await Promise.all(POLICIES.map((policy) => verdicts(template([change]), policy)));
    expect(all).not.toContain(undefined);
    expect(all.filter((each) => !each?.agree)).toEqual([]);
  });

  test('agree on mixtures of those, in containers and init containers', async () => {
    const seen = { admitted: 0, refused: 0 };
    const changes = fc.array(fc.constantFrom(...CHANGES), { minLength: 1, maxLength: 3 });
    const lists = fc.constantFrom('containers', 'initContainers');
    const property = fc.asyncProperty(changes, lists, fc.constantFrom(...POLICIES), async (mixture, list, policy) => {
      const found = await verdicts(template(mixture, list), policy);
      fc.pre(found !== undefined);
      seen[found.admitted ? 'admitted' : 'refused']++;
      expect(found).toEqual({ ...found, agree: true });
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
    expect(Math.min(seen.admitted, seen.refused)).toBeGreaterThan(50);
  });
});
