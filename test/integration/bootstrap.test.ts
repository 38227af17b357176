import { beforeAll, expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app, fleet, namespace } from 'sitewright';
import { meshOf } from '../cilium/support.js';
import { stepsOf } from '../emit/support.js';
import type { Json, Output } from '../support/compile.js';
import { image } from '../support/fleet.js';
import { useApiServer } from './harness/api-server.js';
import { useScratchFolders } from './harness/files.js';
import { describeWithJudges, pathOf } from './harness/judges.js';
import { publishFleet } from './harness/published.js';

const PATH = `it's "ours", $HOME \`\`\` *`;

const team = namespace({ name: 'team', clusters: ['east'], create: false, podSecurity: { enforce: 'baseline' } });
const web = app({
  name: 'web',
  namespace: team,
  image,
  imagePullSecrets: ['registry'],
  env: { PASSWORD: { secret: 'db', key: 'password' } },
  envFrom: [{ configMap: 'db' }],
});

/** What the steps ask the reader to put in `$SECRETS`. The CA stands for that of a live mesh. */
const SECRETS = {
  'age.agekey': 'age key',
  'compass.mesh/ca.crt': 'certificate',
  'compass.mesh/ca.key': 'key',
  'team/db/password': 'password',
  'team/db.configmap/HOST': 'host',
  'team/registry/.dockerconfigjson': '{"auths":{}}',
};

/** These programs are not among the judges. Each shows what the shell gave it. */
const STAND_INS = `
flux() { printf '%s\\n' "$@"; }
helm() { if [ "$1" = version ]; then echo "$HELM_VERSION"; return; fi; printf '%s\\n' "$@"; cat; }
openssl() { echo 0123abcd; }
`;

describeWithJudges('the commands of bootstrap/README.md', ['etcd', 'kube-apiserver', 'kubectl'], () => {
  const server = useApiServer();
  const scratch = useScratchFolders();
  let repository: string;
  let secrets: string;
  let output: Output;

  beforeAll(async () => {
    repository = scratch({});
    const files = Object.entries(SECRETS).map(([path, content]) => [`my secrets/${path}`, content]);
    secrets = join(scratch(Object.fromEntries(files)), 'my secrets');
    const flux = { path: PATH, decryption: { secretRef: { name: 'sops-age' } } };
    output = publishFleet(
      fleet({ name: 'test', include: [meshOf({ encryption: 'ipsec' }), web], flux }),
      repository,
      PATH,
    );
    for (const name of ['flux-system', 'team']) await server.createNamespace(name);
  });

  /** Runs the last block of a step, and gives what it printed. */
  function follow(title: string, edit = (block: string) => block): string {
    const block = stepsOf(output.text('east/bootstrap/README.md')).get(title)?.commands.at(-1);
    if (block === undefined) throw new Error(`No step "${title}" with commands.`);
    const env = {
      PATH: `${dirname(pathOf('kubectl'))}:/usr/bin:/bin`,
      HOME: repository,
      KUBECONFIG: server.kubeconfig(),
      SECRETS: secrets,
    };
    const result = spawnSync('/bin/sh', ['-euc', STAND_INS + edit(block)], { cwd: repository, env, encoding: 'utf8' });
    expect(result).toMatchObject({ status: 0, stderr: '' });
    return result.stdout;
  }

  async function stored(path: string): Promise<Json> {
    return (await server.get(`/api/v1/namespaces/${path}`)).body;
  }

  async function dataOf(namespace: string, secret: string): Promise<object> {
    const { data } = await stored(`${namespace}/secrets/${secret}`);
    return Object.fromEntries(Object.entries<string>(data).map(([key, value]) => [key, atob(value)]));
  }

  test('reach the cluster', () => {
    expect(follow('Point your tools at the cluster')).toContain('https://127.0.0.1:');
  });

  test("replace the CA that Helm made, and keep Helm from deleting the mesh's", async () => {
    const data = { 'ca.crt': btoa('old'), 'ca.key': btoa('old') };
    const old = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'cilium-ca' }, data };
    expect((await server.apply('/api/v1/namespaces/kube-system/secrets/cilium-ca', old)).ok).toBe(true);
    follow("Install the mesh's certificate authority");
    expect(await dataOf('kube-system', 'cilium-ca')).toEqual({ 'ca.crt': 'certificate', 'ca.key': 'key' });
    const { metadata } = await stored('kube-system/secrets/cilium-ca');
    expect(metadata.annotations).toEqual({ 'helm.sh/resource-policy': 'keep' });
  });

  test('make an IPsec key that only its owner can read', async () => {
    follow('Install the IPsec key');
    expect(await dataOf('kube-system', 'cilium-ipsec-keys')).toEqual({ keys: '3+ rfc4106(gcm(aes)) 0123abcd 128' });
    expect(statSync(join(secrets, 'compass.mesh/ipsec-keys')).mode & 0o777).toBe(0o600);
  });

  test('give Helm the values, and Flux the folder, whatever the path holds', () => {
    // Without a controller, no rollout ever ends.
    const withHelm = (version: string) =>
      follow('Install Cilium', (block) => `HELM_VERSION=${version}\n${block.replace(/^kubectl .* rollout .*$/m, '')}`);
    const helm = withHelm('v4.2.0+gabc');
    expect(helm).toContain('1.19.6\n--server-side=false\n--namespace');
    expect(withHelm('v3.19.0+gabc')).toContain('1.19.6\n--namespace');
    expect(helm.split('--values\n-\n')[1]).toBe(
      readFileSync(join(repository, PATH, 'east/bootstrap/cilium-values.yaml'), 'utf8'),
    );
    expect(follow('Bootstrap Flux', (block) => `REPOSITORY=url BRANCH=main\n${block}`)).toBe(
      `bootstrap\ngit\n--url=url\n--branch=main\n--path=./${PATH}/east/flux\n`,
    );
  });

  test("start a Job from each of the chart's CronJobs", async () => {
    const spec = { restartPolicy: 'Never', containers: [{ name: 'certgen', image: 'certgen' }] };
    for (const name of ['clustermesh-apiserver-generate-certs', 'hubble-generate-certs']) {
      const cronJob = { schedule: '@yearly', jobTemplate: { spec: { template: { spec } } } };
      const object = { apiVersion: 'batch/v1', kind: 'CronJob', metadata: { name }, spec: cronJob };
      expect((await server.apply(`/apis/batch/v1/namespaces/kube-system/cronjobs/${name}`, object)).ok).toBe(true);
    }
    expect(follow('Renew the certificates, if the CA was replaced')).toMatch(
      /^job.batch\/clustermesh-apiserver-renew-\d+ created\njob.batch\/hubble-renew-\d+ created\n$/,
    );
  });

  test('store the SOPS key under a name that Flux looks for', async () => {
    follow('Give Flux the SOPS key');
    expect(await dataOf('flux-system', 'sops-age')).toEqual({ 'age.agekey': 'age key' });
  });

  test("label someone else's namespace", async () => {
    follow('Check the namespaces that others own');
    expect((await stored('team')).metadata.labels).toMatchObject({
      'pod-security.kubernetes.io/enforce': 'baseline',
      'pod-security.kubernetes.io/warn-version': 'latest',
    });
  });

  test('create what the apps refer to', async () => {
    follow('Create what the apps refer to');
    expect(await dataOf('team', 'db')).toEqual({ password: 'password' });
    expect((await stored('team/configmaps/db')).data).toEqual({ HOST: 'host' });
    expect((await stored('team/secrets/registry')).type).toBe('kubernetes.io/dockerconfigjson');
  });
});
