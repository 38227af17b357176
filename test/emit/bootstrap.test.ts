import { expect, test } from '@jest/globals';
import { ApiObject } from 'cdk8s';
import { fleet, namespace, type FleetProps } from 'sitewright';
import { outputOf } from '../support/compile.js';
import { image, plain } from '../support/fleet.js';
import { stepsOf, tools, web, type Props } from './support.js';

function steps(include: object[], flux?: FleetProps['flux']) {
  return stepsOf(outputOf(fleet({ name: 'test', include, flux })).text('plain/bootstrap/README.md'));
}

const creations = (props: Props) =>
  steps([web(props)])
    .get('Create what the apps refer to')
    ?.commands[0]?.split('\n');

test('a plain cluster needs four steps, and no folder of secrets', () => {
  const all = steps([tools]);
  expect([...all].map(([title, { commands }]) => [title, ...commands])).toEqual([
    ['Point your tools at the cluster', 'kubectl cluster-info'],
    ['Check the network plug-in'],
    ['Bootstrap Flux', 'flux bootstrap git --url="$REPOSITORY" --branch="$BRANCH" --path=./dist/plain/flux'],
    ['Watch Flux apply the tree', 'flux get all --all-namespaces'],
  ]);
  expect(all.get('Point your tools at the cluster')?.text).not.toContain('SECRETS');
});

test('another source is not bootstrapped but pointed at, and its path is one word', () => {
  const all = steps([tools], { source: { kind: 'OCIRepository', name: 'fleet', namespace: 'ops' }, path: "it's ```" });
  expect(all.get('Point Flux at the tree')?.commands).toEqual([
    "flux create kustomization sitewright --source=OCIRepository/fleet.ops --path='./it'\\''s ```/plain/flux' --prune --interval=10m",
  ]);
});

test('the SOPS key follows Flux, whose namespace it needs', () => {
  const all = steps([tools], { decryption: { secretRef: { name: 'sops-age' } } });
  expect([...all.keys()].slice(2, 4)).toEqual(['Bootstrap Flux', 'Give Flux the SOPS key']);
  expect(all.get('Point your tools at the cluster')?.text).toContain('Set `SECRETS`');
  expect(steps([tools], { decryption: {} }).has('Give Flux the SOPS key')).toBe(false);
});

test('a namespace that others own is checked, and labelled only if it has podSecurity', () => {
  const all = steps([
    namespace({ name: 'kube-system', clusters: [plain] }),
    namespace({ name: 'a', clusters: [plain], create: false }),
    namespace({ name: 'b', clusters: [plain], create: false, podSecurity: { enforce: 'baseline' } }),
  ]);
  const [block = ''] = all.get('Check the namespaces that others own')?.commands ?? [];
  expect(block.match(/^kubectl [^\\\n]*\w/gm)).toEqual([
    'kubectl get namespace a',
    'kubectl get namespace b',
    'kubectl label --overwrite namespace b',
  ]);
  expect(block).toContain('pod-security.kubernetes.io/enforce=baseline');
});

test('each Secret and ConfigMap is created once, with every key that is used', () => {
  const props: Props = {
    image,
    imagePullSecrets: ['registry'],
    env: { A: { secret: 'db', key: 'user' }, B: { configMap: 'db', key: 'host', optional: true } },
    initContainers: [{ name: 'migrate', env: { A: { secret: 'db', key: 'admin' } } }],
    volumes: { tls: { mountPath: '/tls', secret: 'tls' } },
  };
  expect(creations(props)).toEqual([
    '# Optional. Files: host',
    'kubectl --namespace tools create configmap db --from-file="$SECRETS/tools/db.configmap"',
    '# Files: admin, user',
    'kubectl --namespace tools create secret generic db --from-file="$SECRETS/tools/db"',
    '# Files: .dockerconfigjson',
    'kubectl --namespace tools create secret generic registry --type=kubernetes.io/dockerconfigjson --from-file="$SECRETS/tools/registry"',
    '# Files: any that the app reads',
    'kubectl --namespace tools create secret generic tls --from-file="$SECRETS/tools/tls"',
  ]);
});

test.each([
  ['https://charts.example.org', '# Files: password, username'],
  ['oci://registry.example/charts', '# Files: .dockerconfigjson'],
])('the login for %s has the keys that Flux reads', (repository, files) => {
  const valuesFrom = [{ kind: 'Secret', name: 'values' }] as const;
  const helm = { repository, chart: 'web', version: '1.0.0', credentialsSecret: 'login', valuesFrom };
  const comments = creations({ selector: { app: 'web' }, helm })?.filter((line) => line.startsWith('#'));
  expect(comments).toEqual([files, '# Files: values.yaml']);
});

test('what the tree holds is not created by hand', () => {
  const props: Props = { image, envFrom: [{ configMap: 'web-settings' }] };
  expect(creations(props)).toHaveLength(2);
  expect(
    creations({
      ...props,
      constructs: (scope) => void new ApiObject(scope, 'settings', { apiVersion: 'v1', kind: 'ConfigMap' }),
    }),
  ).toBeUndefined();
});
