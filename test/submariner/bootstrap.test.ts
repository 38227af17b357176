import { beforeAll, expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stepsOf } from '../emit/support.js';
import { succeeded, useApiServer } from '../integration/harness/api-server.js';
import { useScratchFolders } from '../integration/harness/files.js';
import { describeWithJudges, pathOf } from '../integration/harness/judges.js';
import { build, type Json } from '../support/compile.js';
import { bridge, operatorOf } from './support.js';

const output = build(
  bridge({
    mtu: 1400,
    south: { gateways: [{ node: 'edge-2', publicAddress: '192.0.2.9' }, 'edge-1'] },
  }),
);

const [BROKER, STORE] = ['Install the broker of bridge', 'Store the credentials of the mesh'];
const [CA, TOKEN] = ['-----BEGIN CERTIFICATE-----\nbroker\n-----END CERTIFICATE-----\n', 'head.claims.signature'];

/** These programs are not among the judges. The key differs in each run, and ends in a line feed as OpenSSL's does. */
const STAND_INS = `
helm() { if [ "$1" = version ]; then echo v4.2.0; else echo "$@"; fi; }
openssl() { echo "k+/$$"; }
`;

describeWithJudges("the commands of Submariner's bootstrap", ['etcd', 'kube-apiserver', 'kubectl'], () => {
  // One server plays both clusters.
  const server = useApiServer();
  const scratch = useScratchFolders();
  const newSecrets = (files: Record<string, string> = {}) => join(scratch(files), 'my secrets');

  beforeAll(async () => {
    for (const name of ['edge-1', 'edge-2', 'other-1', 'other-2']) {
      succeeded(await server.apply(`/api/v1/nodes/${name}`, { apiVersion: 'v1', kind: 'Node', metadata: { name } }));
    }
    // What the broker's chart and the token controller leave behind.
    await server.createNamespace('submariner-k8s-broker');
    const name = 'submariner-k8s-broker-client-token';
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData: { 'ca.crt': CA, token: TOKEN } };
    succeeded(await server.apply(`/api/v1/namespaces/submariner-k8s-broker/secrets/${name}`, secret));
  });

  /** Runs without `-e`, as a reader's shell does. */
  function run(cluster: string, title: string, block: number, variables: Record<string, string> = {}) {
    const script = stepsOf(output.text(`${cluster}/bootstrap/README.md`)).get(title)?.commands[block];
    if (script === undefined) throw new Error(`No block ${block} in the step "${title}".`);
    const [PATH, HOME] = [`${dirname(pathOf('kubectl'))}:/usr/bin:/bin`, scratch({})];
    const env = { PATH, HOME, KUBECONFIG: server.kubeconfig(), ...variables };
    return spawnSync('/bin/sh', ['-uc', STAND_INS + script], { cwd: HOME, env, encoding: 'utf8' });
  }

  function follow(...step: Parameters<typeof run>): string {
    const result = run(...step);
    expect(result).toMatchObject({ status: 0, stderr: '' });
    return result.stdout;
  }

  /** The chart's values as Flux would find them. */
  async function injected(): Promise<Record<string, string>> {
    const { metadata, spec } = operatorOf(output, 'south');
    const values: Record<string, string> = {};
    for (const { name, valuesKey, targetPath } of spec.valuesFrom) {
      const { body }: Json = await server.get(`/api/v1/namespaces/${metadata.namespace}/secrets/${name}`);
      values[targetPath] = atob(body.data[valuesKey]);
    }
    return values;
  }

  const keyIn = (secrets: string) => readFileSync(join(secrets, 'bridge.submariner/psk'), 'utf8');

  test('install the release that Flux then adopts', () => {
    const { spec } = output.find('north', 'HelmRelease', 'submariner-k8s-broker/submariner-k8s-broker');
    const { url } = output.find('north', 'HelmRepository', 'submariner-k8s-broker/submariner-k8s-broker').spec;
    const { chart, version } = spec.chart.spec;
    expect(follow('north', BROKER, 0)).toBe(
      `upgrade --install ${spec.releaseName} ${chart} --repo ${url} --version ${version} --server-side=false --namespace ${spec.storageNamespace} --create-namespace\n`,
    );
  });

  test("carry the broker's credentials and one private key to a member, however often they run", async () => {
    const SECRETS = newSecrets();
    follow('north', BROKER, 1, { SECRETS });
    const key = keyIn(SECRETS);
    expect(key).toMatch(/^k\+\/\d+$/);
    follow('north', BROKER, 1, { SECRETS });
    for (const block of [0, 1, 1]) follow('south', STORE, block, { SECRETS });
    expect(await injected()).toEqual({ 'broker.ca': btoa(CA), 'broker.token': TOKEN, 'ipsec.psk': key });
    expect(statSync(join(SECRETS, 'bridge.submariner/psk')).mode & 0o777).toBe(0o600);
  });

  test('copy the key from a member that has joined', async () => {
    const [first, SECRETS] = [newSecrets(), newSecrets()];
    follow('north', BROKER, 1, { SECRETS: first });
    follow('south', STORE, 1, { SECRETS: first });
    const MEMBER = /current-context\W+([\w-]+)/.exec(readFileSync(server.kubeconfig(), 'utf8'))![1];
    for (const block of [0, 1]) follow('south', STORE, block, { SECRETS, MEMBER });
    expect(await injected()).toEqual({ 'broker.ca': btoa(CA), 'broker.token': TOKEN, 'ipsec.psk': keyIn(first) });
    // A mistaken context must not empty the files.
    expect(run('south', STORE, 0, { SECRETS, MEMBER: 'nowhere' }).status).not.toBe(0);
    expect(keyIn(SECRETS)).toBe(keyIn(first));
  });

  test('store no empty key', () => {
    const files = Object.entries({ ca: 'ca', token: 'token', psk: '' });
    const SECRETS = newSecrets(
      Object.fromEntries(files.map(([key, text]) => [`my secrets/bridge.submariner/${key}`, text])),
    );
    const result = run('south', STORE, 1, { SECRETS });
    expect(result).toMatchObject({ status: 1, stderr: 'The credentials were not stored.\n' });
    expect(result.stdout).not.toContain('secret/');
  });

  test('mark the gateway nodes, named in the source or by the reader', async () => {
    follow('south', 'Mark the gateway nodes', 0);
    follow('north', 'Mark the gateway nodes', 0, { GATEWAY_NODES: 'other-1 other-2' });
    const { body }: Json = await server.get('/api/v1/nodes');
    const [labels, clamp] = [{ 'submariner.io/gateway': 'true' }, { 'submariner.io/tcp-clamp-mss': '1280' }];
    expect(body.items.map(({ metadata }: Json) => [metadata.name, metadata.labels, metadata.annotations])).toEqual([
      ['edge-1', labels, clamp],
      ['edge-2', labels, { ...clamp, 'gateway.submariner.io/public-ip': 'ipv4:192.0.2.9' }],
      ['other-1', labels, clamp],
      ['other-2', labels, clamp],
    ]);
  });
});
