import { describe, expect, test } from '@jest/globals';
import { apiServer, app, text } from 'sitewright';
import { build } from '../support/compile.js';
import { image, shop } from '../support/fleet.js';
import { documentsOf, tools, web, type Props } from './support.js';

const labels = { 'app.kubernetes.io/name': 'web' };
const metadata = { name: 'web', namespace: 'tools', labels };

const objectOf = (kind: string, props: Props) => documentsOf({ image, ...props }).find((each) => each.kind === kind);
const kindsOf = (props: Props) => documentsOf({ image, ...props }).map(({ kind }) => kind);
const podOf = (props: Props) => objectOf('Deployment', props).spec.template.spec;
const containerOf = (props: Props) => podOf(props).containers[0];

describe('each kind', () => {
  test('an image alone gives a ServiceAccount and a restricted Deployment', () => {
    expect(documentsOf({ image })).toEqual([
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata, automountServiceAccountToken: false },
      {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        metadata,
        spec: {
          selector: { matchLabels: labels },
          strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } },
          template: {
            metadata: { labels },
            spec: {
              serviceAccountName: 'web',
              automountServiceAccountToken: false,
              enableServiceLinks: false,
              securityContext: {
                runAsNonRoot: true,
                runAsUser: 65532,
                runAsGroup: 65532,
                seccompProfile: { type: 'RuntimeDefault' },
              },
              topologySpreadConstraints: [
                {
                  topologyKey: 'kubernetes.io/hostname',
                  maxSkew: 1,
                  labelSelector: { matchLabels: labels },
                  whenUnsatisfiable: 'ScheduleAnyway',
                },
              ],
              containers: [
                {
                  name: 'web',
                  image,
                  securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
                },
              ],
            },
          },
        },
      },
    ]);
  });

  test('a StatefulSet has a headless Service beside its own', () => {
    const output = build(web({ image, kind: 'StatefulSet', ports: { sql: 5432 } }));
    const ports = [{ name: 'sql', protocol: 'TCP', port: 5432, targetPort: 5432 }];
    expect(output.find('plain', 'StatefulSet', 'tools/web').spec.serviceName).toBe('web-headless');
    expect(output.find('plain', 'Service', 'tools/web-headless').spec).toEqual({
      clusterIP: 'None',
      selector: labels,
      ports,
    });
    expect(output.find('plain', 'Service', 'tools/web').spec).toEqual({ selector: labels, ports });
  });

  test('a DaemonSet is not spread', () => {
    const { spec } = objectOf('DaemonSet', { kind: 'DaemonSet' });
    expect(Object.keys(spec)).toEqual(['selector', 'template']);
    expect(spec.template.spec.topologySpreadConstraints).toBeUndefined();
  });

  test('a CronJob never overlaps unless told to, and has no Service', () => {
    const props: Props = { kind: 'CronJob', schedule: '@daily', ports: { metrics: 9090 } };
    const { jobTemplate, ...spec } = objectOf('CronJob', props).spec;
    expect(kindsOf(props)).toEqual(['ServiceAccount', 'CronJob']);
    expect(spec).toEqual({ schedule: '@daily', concurrencyPolicy: 'Forbid' });
    expect(jobTemplate.spec.template).toMatchObject({ metadata: { labels }, spec: { restartPolicy: 'Never' } });
    const told = { timeZone: 'Europe/Paris', concurrencyPolicy: 'Allow' } as const;
    expect(objectOf('CronJob', { ...props, ...told }).spec).toMatchObject(told);
  });

  test.each([
    [undefined, false],
    [0, false],
    [1, false],
    [2, true],
  ])('with replicas: %s, there is a disruption budget: %s', (replicas, hasBudget) => {
    expect(objectOf('Deployment', { replicas }).spec.replicas).toBe(replicas);
    expect(kindsOf({ replicas }).includes('PodDisruptionBudget')).toBe(hasBudget);
  });
});

describe('the container', () => {
  test('a pod port behind two Service ports is listed once for each protocol', () => {
    const ports = { http: { port: 80, targetPort: 8080 }, other: 8080, quic: 'UDP/8080' } as const;
    expect(containerOf({ ports }).ports).toEqual([
      { name: 'http', containerPort: 8080, protocol: 'TCP' },
      { name: 'quic', containerPort: 8080, protocol: 'UDP' },
    ]);
    expect(objectOf('Service', { ports }).spec.ports).toEqual([
      { name: 'http', port: 80, targetPort: 8080, protocol: 'TCP' },
      { name: 'other', port: 8080, targetPort: 8080, protocol: 'TCP' },
      { name: 'quic', port: 8080, targetPort: 8080, protocol: 'UDP' },
    ]);
  });

  test('variables are text or references, in order of name', () => {
    const env = {
      E: { field: 'status.podIP' },
      D: { configMap: 'look', key: 'theme', optional: true },
      C: { secret: 'db', key: 'password' },
      B: false,
      A: 8080,
      F: '',
    };
    expect(containerOf({ env }).env).toEqual([
      { name: 'A', value: '8080' },
      { name: 'B', value: 'false' },
      { name: 'C', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } },
      { name: 'D', valueFrom: { configMapKeyRef: { name: 'look', key: 'theme', optional: true } } },
      { name: 'E', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
      { name: 'F', value: '' },
    ]);
  });

  test.each([
    ['after those that it uses', { A: '$(C)', B: 'b', C: '$(D)', D: 'd' }, 'DCAB'],
    ['in its place if the use is escaped', { A: '$$(B)', B: 'b' }, 'AB'],
    ['once, even in a cycle', { A: '$(B)', B: '$(A)' }, 'BA'],
  ])('a variable stands %s', (_, env, order) => {
    expect(containerOf({ env }).env.map(({ name }: { name: string }) => name)).toEqual([...order]);
  });

  test('envFrom keeps its order, and resources become quantities', () => {
    const { envFrom, resources } = containerOf({
      envFrom: [{ secret: 'z', prefix: 'X_', optional: true }, { configMap: 'a' }],
      resources: { requests: { cpu: 0.5 }, limits: { memory: '1Gi' } },
    });
    expect(envFrom).toEqual([
      { prefix: 'X_', secretRef: { name: 'z', optional: true } },
      { configMapRef: { name: 'a' } },
    ]);
    expect(resources).toEqual({ requests: { cpu: '0.5' }, limits: { memory: '1Gi' } });
  });

  test('an address is resolved in a command, an argument and a variable', () => {
    const db = app({ name: 'db', namespace: tools, image, ports: { sql: { port: 5432, targetPort: 6432 } } });
    const [address, host] = [db.address(), 'db.tools.svc.cluster.local'];
    const caller = web({
      image,
      calls: [db],
      command: [address.host],
      args: [text`-p${address.port}`],
      env: { DB: address },
    });
    expect(build(db, caller).find('plain', 'Deployment', 'tools/web').spec.template.spec.containers[0]).toMatchObject({
      command: [host],
      args: ['-p5432'],
      env: [{ name: 'DB', value: `${host}:5432` }],
    });
  });

  test.each([
    [{ http: { port: 'http' } }, { httpGet: { port: 8080, path: '/' } }],
    [
      { http: { port: 9000, path: '/up', https: true, headers: { Cookie: 'a' } } },
      { httpGet: { port: 9000, path: '/up', scheme: 'HTTPS', httpHeaders: [{ name: 'Cookie', value: 'a' }] } },
    ],
    [
      { tcp: 'http', periodSeconds: 5 },
      { tcpSocket: { port: 8080 }, periodSeconds: 5 },
    ],
    [
      { grpc: 'http', failureThreshold: 9 },
      { grpc: { port: 8080 }, failureThreshold: 9 },
    ],
    [{ exec: ['true'] }, { exec: { command: ['true'] } }],
  ])('the probe %j goes to the pod port', (probe, written) => {
    const ports = { http: { port: 80, targetPort: 8080 } };
    const container = containerOf({ ports, probes: { readiness: probe, liveness: probe, startup: probe } });
    expect([container.readinessProbe, container.livenessProbe, container.startupProbe]).toEqual([
      written,
      written,
      written,
    ]);
  });

  test("init containers keep their order, and share the app's volumes and security but not its variables", () => {
    const { initContainers, containers } = podOf({
      env: { A: 'a' },
      volumes: { tmp: { mountPath: '/tmp', emptyDir: {} } },
      initContainers: [
        { name: 'z', args: ['migrate'] },
        { name: 'a', image: 'busybox:1' },
      ],
    });
    const { securityContext, volumeMounts } = containers[0];
    expect(initContainers).toEqual([
      { name: 'z', image, args: ['migrate'], securityContext, volumeMounts },
      { name: 'a', image: 'busybox:1', securityContext, volumeMounts },
    ]);
  });
});

describe('the pod', () => {
  test('extra labels never reach a selector', () => {
    const { metadata, spec } = objectOf('Deployment', { labels: { tier: 'front' }, podAnnotations: { a: 'on' } });
    expect(metadata.labels).toEqual({ ...labels, tier: 'front' });
    expect(spec.template.metadata).toEqual({ labels: metadata.labels, annotations: { a: 'on' } });
    expect(spec.selector).toEqual({ matchLabels: labels });
  });

  test('privileges are added one at a time', () => {
    const security = { runAsUser: 101, capabilities: ['SETUID', 'CHOWN'], readOnlyRootFilesystem: true };
    expect(podOf({ security }).securityContext).toMatchObject({ runAsNonRoot: true, runAsUser: 101, runAsGroup: 101 });
    expect(containerOf({ security }).securityContext).toEqual({
      allowPrivilegeEscalation: false,
      capabilities: { add: ['CHOWN', 'SETUID'], drop: ['ALL'] },
      readOnlyRootFilesystem: true,
    });
  });

  test("a pod on the node's network still uses the cluster's DNS", () => {
    const pod = podOf({ security: { runAsUser: 0, privileged: true, hostNetwork: true, hostPID: true } });
    expect(pod).toMatchObject({ hostNetwork: true, hostPID: true, dnsPolicy: 'ClusterFirstWithHostNet' });
    expect(pod.securityContext).toMatchObject({ runAsNonRoot: false, runAsUser: 0 });
    expect(pod.containers[0].securityContext).toEqual({ privileged: true });
  });

  test('scheduling settings pass through', () => {
    const same = { nodeSelector: { disk: 'ssd' }, priorityClassName: 'urgent', terminationGracePeriodSeconds: 0 };
    const tolerations = [{}, { key: 'team', value: 'shop', effect: 'NoSchedule' }] as const;
    expect(podOf({ ...same, tolerations, imagePullSecrets: ['b', 'a'] })).toMatchObject({
      ...same,
      tolerations: [{ operator: 'Exists' }, { ...tolerations[1], operator: 'Equal' }],
      imagePullSecrets: [{ name: 'a' }, { name: 'b' }],
    });
  });

  test('required spreading leaves tainted nodes out of the count', () => {
    expect(podOf({ spread: { nodes: false } }).topologySpreadConstraints).toBeUndefined();
    expect(podOf({ spread: { nodes: false, zones: 'required' } }).topologySpreadConstraints).toEqual([
      {
        topologyKey: 'topology.kubernetes.io/zone',
        maxSkew: 1,
        labelSelector: { matchLabels: labels },
        whenUnsatisfiable: 'DoNotSchedule',
        nodeTaintsPolicy: 'Honor',
      },
    ]);
  });

  test.each([
    ['only where the app calls the API server', undefined, [true, false]],
    ['everywhere if asked for', true, [true, true]],
    ['nowhere if refused', false, [false, false]],
  ])('the token is mounted %s', (_, token, mounted) => {
    const overrides = [{ clusters: ['east'], reason: 'Leader election', calls: [apiServer()] }];
    const output = build(app({ name: 'web', namespace: shop, image, serviceAccount: { token }, overrides }));
    const pods = ['east', 'west'].map((cluster) => output.find(cluster, 'Deployment', 'shop/web').spec.template.spec);
    expect(pods.map((pod) => pod.automountServiceAccountToken)).toEqual(mounted);
  });
});
