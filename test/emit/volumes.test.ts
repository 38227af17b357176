import { expect, test } from '@jest/globals';
import { image } from '../support/fleet.js';
import { documentsOf, KEPT, type Props } from './support.js';

const labels = { 'app.kubernetes.io/name': 'web' };
const mountPath = '/data';

const objectOf = (kind: string, props: Props) => documentsOf({ image, ...props }).find((each) => each.kind === kind);
const templateOf = (props: Props) => objectOf('Deployment', props).spec.template;

test.each([
  [{ emptyDir: {} }, { emptyDir: {} }],
  [{ emptyDir: { medium: 'Memory', sizeLimit: '1Gi' } }, { emptyDir: { medium: 'Memory', sizeLimit: '1Gi' } }],
  [{ claim: { size: '1Gi' } }, { persistentVolumeClaim: { claimName: 'web-data' } }],
  [{ existingClaim: 'theirs' }, { persistentVolumeClaim: { claimName: 'theirs' } }],
  [{ files: { a: 'b' } }, { configMap: { name: 'web-data' } }],
  [{ configMap: 'theirs' }, { configMap: { name: 'theirs' } }],
  [{ secret: 'theirs' }, { secret: { secretName: 'theirs' } }],
  [{ hostPath: '/var/log' }, { hostPath: { path: '/var/log' } }],
] as const)('the source %j', (source, written) => {
  expect(templateOf({ volumes: { data: { mountPath, ...source } } }).spec.volumes).toEqual([
    { name: 'data', ...written },
  ]);
});

test('a folder is mounted before what lies inside it', () => {
  const volumes = {
    a: { mountPath: '/etc/web/key', secret: 'tls', subPath: 'tls.key', readOnly: true },
    b: { mountPath: '/etc/web', emptyDir: {} },
  };
  expect(templateOf({ volumes }).spec.containers[0].volumeMounts).toEqual([
    { name: 'b', mountPath: '/etc/web' },
    { name: 'a', mountPath: '/etc/web/key', subPath: 'tls.key', readOnly: true },
  ]);
});

const claimed = { volumes: { data: { mountPath, claim: { size: '20Gi', storageClass: 'fast' } } } };
const spec = { accessModes: ['ReadWriteOnce'], storageClassName: 'fast', resources: { requests: { storage: '20Gi' } } };

test("a claim is never pruned, and belongs to the pod's group", () => {
  expect(objectOf('PersistentVolumeClaim', claimed)).toEqual({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'web-data', namespace: 'tools', labels, annotations: KEPT },
    spec,
  });
  expect(templateOf(claimed).spec.securityContext).toMatchObject({
    fsGroup: 65532,
    fsGroupChangePolicy: 'OnRootMismatch',
  });
});

test('a StatefulSet has a claim template instead, with nothing that may need to change', () => {
  const props: Props = { ...claimed, kind: 'StatefulSet', labels: { version: 'one' } };
  const { volumeClaimTemplates, template } = objectOf('StatefulSet', props).spec;
  expect(volumeClaimTemplates).toEqual([{ metadata: { name: 'data' }, spec }]);
  expect(template.spec.volumes).toBeUndefined();
  expect(objectOf('PersistentVolumeClaim', props)).toBeUndefined();
});

test.each([
  [{ claim: { size: '1Gi' } }, 1, 'Recreate'],
  [{ claim: { size: '1Gi', accessMode: 'ReadWriteOncePod' } }, 1, 'Recreate'],
  [{ claim: { size: '1Gi', accessMode: 'ReadWriteMany' } }, 1, 'RollingUpdate'],
  [{ existingClaim: 'theirs' }, 1, 'Recreate'],
  [{ existingClaim: 'theirs' }, 2, 'RollingUpdate'],
  [{ emptyDir: {} }, 1, 'RollingUpdate'],
] as const)('%j with %d replicas is updated by %s', (source, replicas, type) => {
  expect(objectOf('Deployment', { replicas, volumes: { data: { mountPath, ...source } } }).spec.strategy.type).toBe(
    type,
  );
});

const withFiles = (files: Record<string, string>) => ({ volumes: { data: { mountPath, files } } });

test('a file that kustomize would alter goes to binaryData', () => {
  expect(objectOf('ConfigMap', withFiles({ 'a.conf': 'on\n', odd: 'a\x85b' }))).toEqual({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'web-data', namespace: 'tools', labels },
    data: { 'a.conf': 'on\n' },
    binaryData: { odd: 'YcKFYg==' },
  });
});

test("the pods restart for a file's content or name, and not for the order of files", () => {
  const hashOf = (files: Record<string, string>) =>
    templateOf(withFiles(files)).metadata.annotations['sitewright.dev/files-sha256'];
  const hash = hashOf({ a: '1', b: '2' });
  expect(hashOf({ b: '2', a: '1' })).toBe(hash);
  expect(hashOf({ a: '1', b: '3' })).not.toBe(hash);
  expect(hashOf({ a: '1', c: '2' })).not.toBe(hash);
});
