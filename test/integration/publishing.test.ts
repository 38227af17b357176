import { expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { app, cidr, expose, fleet, gateway, ingress, loadBalancer, world } from 'sitewright';
import { stepsOf } from '../emit/support.js';
import { api, clustersWith, infra, proxy, web } from '../expose/support.js';
import { ciliumMesh, data, front } from '../mcs/support.js';
import { build, type Json } from '../support/compile.js';
import { image } from '../support/fleet.js';
import { useApiServer } from './harness/api-server.js';
import { ciliumReleaseProblems } from './harness/cilium-values.js';
import { useScratchFolders } from './harness/files.js';
import { judgeCluster } from './harness/judge-cluster.js';
import { CLUSTER_JUDGES, describeWithJudges, pathOf } from './harness/judges.js';
import { publishFleet } from './harness/published.js';

const scratch = useScratchFolders();

/** kubeadm's, without the plug-ins that do not matter here. */
const COREFILE = `.:53 {
    errors
    kubernetes cluster.local in-addr.arpa ip6.arpa {
       pods insecure
       ttl 30
    }
    forward . /etc/resolv.conf
}
`;

describeWithJudges('what the examples do not show, on a real API server', [...CLUSTER_JUDGES, 'kubectl'], () => {
  const server = useApiServer();

  async function judged(...include: object[]) {
    const repository = scratch({});
    publishFleet(fleet({ name: 'test', include }), repository);
    const { problems, applied } = await judgeCluster(repository, 'dist/a', { server });
    expect(problems).toEqual([]);
    return { applied, folder: join(repository, 'dist/a') };
  }

  test('every way to publish', async () => {
    const edge = gateway({ name: 'edge', namespace: infra, address: { a: '172.16.1.29' } });
    const traefik = ingress({ className: 'traefik', controller: proxy.port('web', 'tls') });
    const [to, tls] = [web.port('http'), { secret: 'tls' }];
    const longest = `*.${`${'a'.repeat(58)}.`.repeat(4).slice(0, -1)}b`;
    const { applied, folder } = await judged(clustersWith('bgp', { version: '1.20.0' }), web, api, proxy, [
      expose({ to, via: edge, from: world(), host: ['shop.example', longest], tls, dns: true }),
      expose({ to: api, via: edge, from: world(), path: "/v1/a,b;c=d'%20", tls }),
      expose({ to, via: traefik, from: world(), host: '*.old.example', path: '/shop', tls }),
      expose({ to: api, via: traefik, from: world(), tls }),
      expose({ to: proxy.port('web', 'tls'), via: loadBalancer({ anycast: '203.0.113.80' }), from: world() }),
      expose({ to: web.port('http', 'syslog'), via: loadBalancer(), from: cidr(['10.8.0.0/16', '2001:db8::/32']) }),
    ]);
    const kinds = [
      'Gateway infra/edge',
      'HTTPRoute site/web.redirect',
      'Ingress site/web',
      'Service infra/proxy-external',
    ];
    expect(applied).toEqual(expect.arrayContaining([...kinds, 'CiliumBGPAdvertisement load-balancers']));
    expect(ciliumReleaseProblems(folder)).toEqual([]);
  });

  test('applied imports, and what Cilium 1.18 needs for them', async () => {
    const db = app({
      name: 'db',
      namespace: data,
      kind: 'StatefulSet',
      image,
      ports: { sql: 5432 },
      share: 'local-first',
    });
    const caller = app({
      name: 'web',
      namespace: front,
      image,
      calls: [db],
      env: { DB: db.in('a').address().headless() },
    });
    const { applied } = await judged(
      ciliumMesh({ discovery: 'mcs', applyImports: true }, { version: '1.18.12' }),
      db,
      caller,
    );
    const expected = [
      'ServiceExport data/db-a-headless',
      'ServiceImport data/db-headless',
      'GitRepository flux-system/mcs-api',
    ];
    expect(applied).toEqual(expect.arrayContaining([...expected, 'ClusterRole coredns-service-imports']));
  });

  test('the step for CoreDNS adds the zone once, and keeps the rest', async () => {
    const path = '/api/v1/namespaces/kube-system/configmaps/coredns';
    const data = { Corefile: COREFILE, NodeHosts: '192.0.2.1 one' };
    expect(
      (await server.apply(path, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'coredns' }, data })).ok,
    ).toBe(true);
    const readme = build(ciliumMesh({ discovery: 'mcs' }, { version: '1.18.12' })).text('a/bootstrap/README.md');
    // There is no Deployment to restart.
    const block = stepsOf(readme)
      .get('Make CoreDNS serve clusterset.local')!
      .commands[0].replace(/^.* rollout .*$/m, '');
    const env = {
      PATH: `${dirname(pathOf('kubectl'))}:/usr/bin:/bin`,
      HOME: scratch({}),
      KUBECONFIG: server.kubeconfig(),
    };
    for (const outcome of ['patched', 'patched (no change)']) {
      const result = spawnSync('/bin/sh', ['-euc', block], { env, encoding: 'utf8' });
      expect(result).toMatchObject({ status: 0, stderr: '', stdout: `configmap/coredns ${outcome}\n` });
      expect(((await server.get(path)).body as Json).data).toEqual({
        ...data,
        Corefile: COREFILE.replace('arpa {', 'arpa clusterset.local {\n       multicluster clusterset.local'),
      });
    }
  });
});
