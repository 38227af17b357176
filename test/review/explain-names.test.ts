import { describe, expect, test } from '@jest/globals';
import { brief, ciliumPolicy, denyAll, folderWith, json, labelled, policy, run, workload } from './support.js';

const CILIUM = ['--cilium', '1.19'];
const base = [workload('a/web'), workload('a/db', { ports: [5432] })];
const explained = (objects: object[], ...args: string[]) =>
  json(folderWith({ 'all.yaml': objects }), 'explain', ...args, '--path', '.');
const listed = async (objects: object[], ...args: string[]) =>
  brief((await json(folderWith({ 'all.yaml': objects }), 'flows', '.', ...args)).flows);
const dbAdmits = (...ingress: object[]) => policy('a/db', { podSelector: labelled('db'), ingress });
const fromApp = (app: string, port: number) => ({ from: [{ podSelector: labelled(app) }], ports: [{ port }] });
const webCalls = (...egress: object[]) =>
  policy('a/web', { podSelector: labelled('web'), egress, policyTypes: ['Egress'] });
const byName = ciliumPolicy('a/out', {
  endpointSelector: {},
  egress: [
    { toEntities: ['cluster'], toPorts: [{ ports: [{ port: '53' }], rules: { dns: [{ matchPattern: '*' }] } }] },
    { toFQDNs: [{ matchName: 'api.example.org' }], toPorts: [{ ports: [{ port: '443', protocol: 'TCP' }] }] },
  ],
});

/** The verdict once the remedy's manifests are added. */
async function mended(objects: object[], ...args: string[]) {
  const { remedy } = await explained(objects, ...args);
  return json(folderWith({ 'all.yaml': objects, 'remedy.yaml': remedy.code }), 'explain', ...args, '--path', '.');
}

describe('names', () => {
  test.each(['entity:world', '0.0.0.0/0', 'fqdn:a.example,api.example.org'])('--to %s keeps host names', async (to) => {
    expect(await listed([...base, byName], '--from', 'web', '--to', to)).toEqual([
      'a/web -> fqdn:api.example.org TCP/443',
    ]);
  });

  test('a witness is taken as it is printed', async () => {
    const from = [{ podSelector: { matchLabels: { 'app.kubernetes.io/name': 'x' } } }];
    const [objects, name] = [[...base, dbAdmits({ from, ports: [{ port: 1 }] })], 'a/*[app.kubernetes.io/name=x]'];
    expect(await explained(objects, name, 'db')).toMatchObject({ from: name, ports: ['TCP/1'] });
    expect(await listed(objects, '--all', '--from', name)).toEqual(['a/* -> a/db TCP/1']);
  });

  test('a range is taken with its holes', async () => {
    const name = 'cidr:10.0.0.0/8 except 10.1.0.0/16, 10.3.0.0/16';
    expect(await mended([...base, denyAll('a')], 'web', name, '--port', '1')).toMatchObject({
      to: name,
      allowed: true,
    });
  });

  test.each(['dns', 'kube-system/kube-dns', 'kube-system', 'kube-system/*[k8s-app=kube-dns]'])(
    '%s is the resolver',
    async (to) => {
      expect(await explained([...base, denyAll('a')], 'web', to, '--port', 'UDP/53')).toMatchObject({
        to: 'kube-system/*[k8s-app=kube-dns]',
        allowed: true,
      });
    },
  );

  test.each(['db-0', 'a/db-0', '10.244.1.6'])('%s is the workload of that Pod', async (name) => {
    const ownerReferences = [{ kind: 'StatefulSet', name: 'db', controller: true }];
    const metadata = { name: 'db-0', namespace: 'a', labels: { app: 'db' }, ownerReferences };
    const objects = [
      base[0],
      { apiVersion: 'v1', kind: 'Pod', metadata, status: { podIP: '10.244.1.6' } },
      dbAdmits(fromApp('web', 1)),
    ];
    expect(await explained(objects, 'web', name)).toMatchObject({ to: 'a/db', ports: ['TCP/1'] });
    expect(await listed(objects, '--to', name)).toContain('a/web -> a/db TCP/1');
  });

  test.each([
    ['agent', 'db'],
    ['web', 'a/agent'],
  ])('a host-network workload is its node: %s to %s', async (...ends) => {
    const agent = { ...workload('a/agent'), spec: { template: { spec: { hostNetwork: true } } } };
    const [objects, args] = [
      [...base, agent, denyAll('a')],
      [...ends, '--port', '9100', ...CILIUM],
    ];
    expect(await explained(objects, ...args)).toMatchObject({
      allowed: false,
      notes: [expect.stringContaining('entity:remote-node')],
    });
    expect((await mended(objects, ...args)).allowed).toBe(true);
  });

  test('a bare host name gets a hint', async () => {
    const { stderr } = await run(folderWith({ 'all.yaml': base }), 'explain', 'web', 'api.example.org', '--path', '.');
    expect(stderr).toContain('Did you mean "fqdn:api.example.org"?');
  });
});

describe('verdicts and remedies', () => {
  test('a range of ports that passes in part is not allowed', async () => {
    const [objects, args] = [
      [...base, dbAdmits(fromApp('web', 5000))],
      ['web', 'db', '--port', '5000-5010'],
    ];
    expect(await explained(objects, ...args)).toMatchObject({
      allowed: false,
      ports: ['TCP/5000'],
      ingress: { allowed: false },
    });
    expect(await mended(objects, ...args)).toMatchObject({ allowed: true, ports: ['TCP/5000-5010'] });
  });

  test('a denied port needs both the denial gone and a rule', async () => {
    const denial = ciliumPolicy('a/no', {
      endpointSelector: {},
      ingressDeny: [{ fromEndpoints: [{}], toPorts: [{ ports: [{ port: '5432' }] }] }],
    });
    const { remedy } = await explained([...base, dbAdmits(), denial], 'web', 'db');
    expect(remedy.advice).toMatch(/^Narrow or remove spec.ingressDeny\[0\] of CiliumNetworkPolicy a\/no.*Apply this:$/);
    const twoPorts = [base[0], workload('a/db', { ports: [5432, 80] }), dbAdmits(), denial];
    expect((await mended(twoPorts, 'web', 'db')).ports).toEqual(['TCP/80']);
  });

  test('a DNS rule that is there is not asked for', async () => {
    const args = ['web', 'fqdn:other.example', '--port', '443'];
    expect((await explained([...base, byName], ...args)).remedy.advice).toBe('Apply this:');
    expect((await mended([...base, byName], ...args)).allowed).toBe(true);
  });

  test.each([[[]], [[dbAdmits()]]])('a rule for DNS to anywhere is no way to a database', async (more) => {
    const objects = [...base, webCalls({ ports: [{ port: 53, protocol: 'UDP' }] }), ...more];
    const { notes } = await explained(objects, 'web', 'db');
    expect(notes).toEqual(more.length > 0 ? [] : [expect.stringContaining('Only port 53 passes')]);
    expect((await mended(objects, 'web', 'db')).ports).toContain('TCP/5432');
  });

  test('pods of one name have the ports that flows lists', async () => {
    const other = { ...workload('a/web', { labels: { app: 'cron' } }), kind: 'DaemonSet' };
    const objects = [...base, other, dbAdmits(fromApp('cron', 1), fromApp('web', 2))];
    expect(await listed(objects, '--to', 'db')).toEqual(['a/web -> a/db TCP/1-2']);
    expect(await explained(objects, 'web', 'db')).toMatchObject({
      ports: ['TCP/1-2'],
      ingress: { ports: ['TCP/1-2'] },
    });
  });

  test('says when only IPv6 is blocked', async () => {
    const objects = [...base, dbAdmits({ from: [{ ipBlock: { cidr: '0.0.0.0/0' } }] })];
    expect((await explained(objects, 'entity:world', 'db', ...CILIUM)).notes).toEqual([
      'Only IPv6 is blocked: 0.0.0.0/0 is allowed on all ports.',
    ]);
  });

  test('the remedy for the world has both families where both are used', async () => {
    const objects = [...base, dbAdmits({ from: [{ ipBlock: { cidr: '2001:db8::/32' } }] })];
    expect((await mended(objects, 'entity:world', 'db')).allowed).toBe(true);
  });

  test("the remedy for a CronJob asks only that its Job's name exists", async () => {
    const spec = { jobTemplate: { spec: { template: {} } } };
    const job = { apiVersion: 'batch/v1', kind: 'CronJob', metadata: { name: 'job', namespace: 'a' }, spec };
    expect(await mended([...base, job, denyAll('a')], 'job', 'db')).toMatchObject({ allowed: true, unevaluated: [] });
  });
});
