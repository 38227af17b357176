import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { ApiObject } from 'cdk8s';
import { allow, apiServer, app, cidr, cilium, cluster, namespace, nodes, site, world } from 'sitewright';
import type { AppProps, ConstructContext } from 'sitewright';
import { everyFeature } from '../integration/features/index.js';
import { MANIFESTS } from '../integration/features/manifests.js';
import { codesOf, type Json } from '../support/compile.js';
import { east, image, mesh, shop, west } from '../support/fleet.js';
import { Files, treeOf, yaml } from './support.js';

const WEB = 'west/namespaces/shop/web.app.yaml';
const POLICY = 'west/namespaces/shop/web.policy.yaml';
const WAIVE = { 'undeclared-difference': 'West tries the new cache' };

const webWith = (props: Partial<AppProps>, ...more: object[]) =>
  treeOf(app({ name: 'web', namespace: shop, image, ports: { http: 8080 }, ...props }), ...more);

const making =
  (make: (context: ConstructContext) => Json | undefined): AppProps['constructs'] =>
  (scope, context) => {
    const made = make(context);
    if (made)
      new ApiObject(scope, 'made', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'made' }, ...made });
  };

describe('a hand edit', () => {
  const db = app({ name: 'db', namespace: shop, image, ports: { sql: 5432 }, share: 'balanced' });
  const cache = app({ name: 'cache', namespace: shop, image, ports: { redis: 6379 } });
  const overrides = [{ clusters: [west], reason: 'Smaller site', replicas: 2, env: { MODE: 'lean' } }];
  const tree = webWith({ replicas: 4, overrides, calls: [db, cache] }, db, cache, mesh);

  test('is absent from a fresh tree, whose override is listed with its reason', () => {
    expect(tree.findings()).toEqual([]);
    expect(tree.declared()).toBe(`Override of shop/web: Smaller site
  Deployment shop/web, spec.replicas: east has 4, west has 2
  Deployment shop/web, spec.template.spec.containers[web].env[MODE]: east has none, west has {"name":"MODE","value":"lean"}
`);
  });

  test.each<[string, (files: Files) => Files, string, string]>([
    [
      'to another field of an overridden app',
      (files) => files.replacing(WEB, ':1.0.0', ':1.0.1'),
      'Deployment shop/web differs in spec.template.spec.containers[web].image: east has "registry.example/web:1.0.0", west has "registry.example/web:1.0.1".',
      'east/namespaces/shop/web.app.yaml: image: registry.example/web:1.0.0',
    ],
    [
      'to an overridden field',
      (files) => files.replacing(WEB, 'replicas: 2', 'replicas: 9'),
      'Deployment shop/web differs in spec.replicas: west has 9, but the source, with the override "Smaller site", gives it 2.',
      `${WEB}: replicas: 9`,
    ],
    [
      'that undoes an override',
      (files) => files.replacing(WEB, 'replicas: 2', 'replicas: 4'),
      'Deployment shop/web differs in spec.replicas: west has 4, but the source, with the override "Smaller site", gives it 2.',
      `${WEB}: replicas: 4`,
    ],
    [
      'to that field in the cluster without the override',
      (files) => files.replacing(WEB.replace('west', 'east'), 'replicas: 4', 'replicas: 5'),
      'Deployment shop/web differs in spec.replicas: east has 5, but the source, with the override "Smaller site", gives it 4.',
      'east/namespaces/shop/web.app.yaml: replicas: 5',
    ],
    [
      'that adds a variable beside an overridden one',
      (files) =>
        files.editing(WEB, 'Deployment', ({ spec }) =>
          spec.template.spec.containers[0].env.push({ name: 'DEBUG', value: '1' }),
        ),
      'Deployment shop/web differs in spec.template.spec.containers[web].env[DEBUG]: east has none, west has {"name":"DEBUG","value":"1"}.',
      `${WEB}: - name: DEBUG`,
    ],
    [
      'to a Pod Security label',
      (files) => files.replacing('west/namespaces/shop/namespace.yaml', /.*io\/enforce: .*\n/, ''),
      'Namespace shop differs in metadata.labels["pod-security.kubernetes.io/enforce"]: east has "restricted", west has none.',
      'east/namespaces/shop/namespace.yaml: pod-security.kubernetes.io/enforce: restricted',
    ],
    [
      'that suspends the Flux Kustomization',
      (files) => files.replacing('west/flux/ns-shop.yaml', 'prune: true', 'prune: true\n  suspend: true'),
      'Kustomization flux-system/ns-shop differs in spec.suspend: east has none, west has true.',
      'west/flux/ns-shop.yaml: suspend: true',
    ],
    [
      "to a rule's port",
      (files) => files.replacing(POLICY, '"6379"', '"6380"'),
      'CiliumNetworkPolicy shop/app-web differs in egress to pods app.kubernetes.io/name=cache in namespace shop: east has "TCP/6379", west has "TCP/6380".',
      'east/namespaces/shop/web.policy.yaml: - matchLabels:',
    ],
    [
      'that drops the rule for the other cluster',
      (files) => files.editing(POLICY, 'Policy', ({ spec }) => spec.egress.shift()),
      'CiliumNetworkPolicy shop/app-web differs in egress to pods app.kubernetes.io/name=db in namespace shop: east has "TCP/5432 here; TCP/5432 in every other cluster", west has "TCP/5432".',
      'east/namespaces/shop/web.policy.yaml: - matchLabels:',
    ],
    [
      "that copies the other cluster's policy, cluster label and all",
      (files) => files.with(POLICY, files.text(POLICY.replace('west', 'east'))),
      'CiliumNetworkPolicy shop/app-web differs in egress to pods app.kubernetes.io/name=cache in namespace shop: east has "TCP/6379", west has "TCP/6379 in every other cluster".',
      'east/namespaces/shop/web.policy.yaml: - matchLabels:',
    ],
    [
      'that removes an object',
      (files) => files.with(WEB, yaml(...files.documents(WEB).filter(({ kind }) => kind !== 'Service'))),
      'Service shop/web is in east, and not in west.',
      'east/namespaces/shop/web.app.yaml: apiVersion: v1',
    ],
    [
      'that adds a plain policy under the name of a Cilium one',
      (files) =>
        files.with(
          'west/flux/open.yaml',
          'apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {name: app-web, namespace: shop}\nspec: {podSelector: {}, ingress: [{}]}\n',
        ),
      'NetworkPolicy shop/app-web is in west, and not in east.',
      'west/flux/open.yaml: apiVersion: networking.k8s.io/v1',
    ],
    [
      'that adds a file which nothing lists',
      (files) =>
        files.with('west/namespaces/shop/extra.yaml', 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: x}\n'),
      'dist/west/namespaces/shop/extra.yaml is left out, because no kustomization lists it.',
      'west/namespaces/shop/extra.yaml: apiVersion: v1',
    ],
    [
      'that has kustomize change an image',
      (files) => files.replacing('west/namespaces/shop/kustomization.yaml', /$/, 'images: [{name: a, newTag: b}]\n'),
      'dist/west/namespaces/shop/kustomization.yaml is not built, so the result lacks its images.',
      'west/namespaces/shop/kustomization.yaml: images: [{name: a, newTag: b}]',
    ],
  ])('%s is one finding', (_, edit, message, place) => {
    const edited = edit(tree);
    expect(edited.findings()).toEqual([`edited-by-hand: ${message}`]);
    expect(edited.places()).toEqual([place]);
  });

  test('that deletes a whole layer is one error', () => {
    const { diagnostics } = tree.without(/^west\/namespaces\/shop\//).drift();
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toMatchObject([
      { code: 'edited-by-hand', message: 'Nothing of the namespace "shop" is applied in west.' },
    ]);
  });

  test.each<[string, (files: Files) => Files]>([
    ['a port without quotes', (files) => files.replacing(POLICY, '"6379"', '6379')],
    ['a default left out', (files) => files.replacing(WEB, /\n +(?:protocol: TCP|targetPort: 8080)/g, '')],
    ['the reasons', (files) => files.replacing(POLICY, 'Listed in', 'Named in')],
    ['a rule twice', (files) => files.editing(POLICY, 'Policy', ({ spec }) => spec.egress.push(spec.egress[0]))],
    ['a label with its source', (files) => files.replacing(POLICY, /io\.cilium\.k8s/g, 'k8s:io.cilium.k8s')],
  ])('of spelling alone is none: %s', (_, edit) => {
    expect(edit(tree).findings()).toEqual([]);
  });

  test('is laid at the odd one of three clusters', () => {
    const clusters = ['a', 'b', 'c'].map((name) => cluster({ name, kubernetes: '1.34.3' }));
    const three = treeOf(app({ name: 'web', namespace: namespace({ name: 'shop', clusters }), image, replicas: 1 }));
    const edited = three.replacing('b/namespaces/shop/web.app.yaml', 'replicas: 1', 'replicas: 0');
    expect(edited.findings()).toEqual([
      'edited-by-hand: Deployment shop/web differs in spec.replicas: a and c have 1, b has 0.',
    ]);
    expect(edited.places()).toEqual(['b/namespaces/shop/web.app.yaml: replicas: 0']);
  });
});

describe('an app in one cluster', () => {
  const tree = webWith({ clusters: [west], replicas: 1, calls: [cidr('203.0.113.0/24', 443)] });

  test.each<[(files: Files) => Files, string]>([
    [
      (files) => files.replacing(WEB, 'replicas: 1', 'replicas: 5'),
      'Deployment shop/web differs in spec.replicas: west has 5, but the source gives it another value.',
    ],
    [
      (files) => files.editing(WEB, 'Deployment', ({ spec }) => (spec.template.spec.nodeSelector = { a: 'x', b: 'y' })),
      'Deployment shop/web differs in spec.template.spec.nodeSelector: west has {"a":"x","b":"y"}, but the source gives it none.',
    ],
    [
      (files) => files.replacing(WEB, '  replicas: 1\n', ''),
      'Deployment shop/web is not as the source gives it: in west it has lost a field.',
    ],
    [
      (files) => files.replacing(POLICY, '"443"', '"22"'),
      'CiliumNetworkPolicy shop/app-web differs in egress to cidr:203.0.113.0/24: west has "TCP/22", but the source gives it another value.',
    ],
    [
      (files) => files.replacing(POLICY, /113\.0\/24/g, '113.0/25'),
      'CiliumNetworkPolicy shop/app-web differs in egress to cidr:203.0.113.0/25: west has "TCP/443", but the source gives it none. It stands in place of another rule.',
    ],
    [
      (files) => files.replacing(WEB, 'replicas: 1', 'replicas: 5').replacing(WEB, ':1.0.0', ':2'),
      'Deployment shop/web is not as the source gives it: in west more than one field differs.',
    ],
    [(files) => files.with(POLICY, ''), 'NetworkPolicy shop/app-web is missing from west.'],
    [
      (files) => files.with('east/flux/web.yaml', files.text(POLICY)),
      'CiliumNetworkPolicy shop/app-web is in east, but the source gives it only to west.',
    ],
  ])('still shows an edit (%#)', (edit, message) => {
    expect(tree.findings()).toEqual([]);
    expect(edit(tree).findings()).toEqual([`edited-by-hand: ${message}`]);
  });
});

describe('constructs', () => {
  const branching = making(({ cluster }) => ({ data: { ttl: cluster === 'west' ? '5' : '60' } }));

  test('that branch on the cluster are drift, and the fix names their app', () => {
    expect(webWith({ constructs: branching }).drift().diagnostics).toMatchObject([
      {
        code: 'undeclared-difference',
        message: 'ConfigMap shop/made differs in data.ttl: east has "60", west has "5".',
        hint: expect.stringContaining('The constructs of the app "shop/web" depend on the cluster.'),
      },
    ]);
  });

  test("that make an object in one cluster are drift, a namespace's too", () => {
    const constructs = making(({ cluster }) => (cluster === 'east' ? {} : undefined));
    expect(treeOf(namespace({ name: 'ops', clusters: [east, west], constructs })).drift().diagnostics).toMatchObject([
      {
        message: 'ConfigMap ops/made is in east, and not in west.',
        hint: expect.stringContaining('the namespace "ops"'),
      },
    ]);
  });

  test('are not excused by an override of their app', () => {
    const overrides = [{ clusters: [west], reason: 'Smaller site', replicas: 2 }];
    expect(webWith({ constructs: branching, overrides }).findings()).toHaveLength(1);
  });

  test('use up their waiver only if they differ', () => {
    const waiving = (constructs: AppProps['constructs']) =>
      codesOf(app({ name: 'web', namespace: shop, image, constructs, waive: WAIVE }));
    expect(waiving(branching)).toEqual([]);
    expect(waiving(making(() => ({})))).toEqual(['unused-waiver']);
  });

  test('are declared by a waiver, at the values that they gave', () => {
    const tree = webWith({ constructs: branching, waive: WAIVE });
    expect(tree.findings()).toEqual([]);
    expect(tree.declared()).toContain('Waived on shop/web: West tries the new cache\n  ConfigMap shop/made, data.ttl:');
    expect(tree.replacing('west/namespaces/shop/web.constructs.yaml', '"5"', '"6"').findings()).toEqual([
      'edited-by-hand: ConfigMap shop/made differs in data.ttl: west has "6", but the source gives it "5".',
    ]);
  });

  function between(names: readonly string[], make: (context: ConstructContext) => Json): Files {
    const clusters = names.map((name, at) =>
      cluster({
        name,
        site: site({ name: ['lyon', 'nice', 'metz'][at] }),
        kubernetes: '1.34.3',
        podCidr: `10.${at + 1}.0.0/16`,
        dns: { domain: `k${at}.example` },
      }),
    );
    return treeOf(namespace({ name: 'ops', clusters, constructs: making(make) }));
  }
  const values = (names: readonly string[], texts: readonly string[]) =>
    between(names, ({ cluster }) => ({ data: { value: texts[names.indexOf(cluster)] } }));

  test.each([
    [
      ['east', 'west'],
      ['https://east.lyon.example', 'https://west.nice.example'],
    ],
    [
      ['a', 'b'],
      ['a cat in a', 'a cat in b'],
    ],
    [
      ['prod', 'staging'],
      ['prod-db.prod', 'prod-db.staging'],
    ],
    [
      ['a', 'a-b'],
      ['one\na\nthree', 'one\na-b\nthree'],
    ],
    [
      ['east', 'west'],
      ['SITE_EAST', 'SITE_WEST'],
    ],
    [
      ['east', 'west'],
      ['from 10.1.0.0/16 to 10.1.7.7', 'from 10.2.0.0/16 to 10.2.0.9'],
    ],
    [
      ['east', 'west'],
      ['db.svc.k0.example', 'db.svc.k1.example'],
    ],
  ])('in %j may write %j, which must differ', (names, texts) => {
    const tree = values(names, texts);
    expect(tree.findings()).toEqual([]);
    expect(tree.unrecorded().findings()).toEqual([]);
    expect(tree.declared()).toBe("Each cluster's own names and addresses\n  ConfigMap ops/made, data.value\n");
  });

  test.each([
    [
      ['east', 'west'],
      ['eastern', 'western'],
    ],
    [
      ['a', 'b'],
      ['cat', 'cbt'],
    ],
    [
      ['east', 'west'],
      ['west', 'east'],
    ],
    [
      ['east', 'west'],
      ['east', 'nice'],
    ],
    [
      ['east', 'west'],
      ['east:1', 'west:2'],
    ],
    [
      ['east', 'west'],
      ['203.0.113.1', '203.0.113.2'],
    ],
    [
      ['east', 'west'],
      ['10.1.0.0/16', '10.2.0.0/24'],
    ],
    [
      ['east', 'north', 'west'],
      ['east', 'east', 'west'],
    ],
  ])('in %j may not write %j', (names, texts) => {
    const tree = values(names, texts);
    const found = [expect.stringMatching(/^undeclared-difference: ConfigMap ops\/made differs in data\.value:/)];
    expect(tree.findings()).toEqual(found);
    expect(tree.unrecorded().findings()).toEqual(found);
  });

  test("that write the cluster's name still show an edit that makes both alike", () => {
    const tree = between(['east', 'west'], ({ cluster }) => ({ data: { where: cluster } }));
    expect(tree.replacing('west/namespaces/ops/constructs.yaml', 'west', 'east').findings()).toEqual([
      'edited-by-hand: ConfigMap ops/made differs in data.where: west has "east", but the source gives it "west".',
    ]);
  });

  test('may name an object or a key after the cluster, and are compared all the same', () => {
    const named = (size: (cluster: string) => string) =>
      between(['east', 'west'], ({ cluster }) => ({
        metadata: { name: `backup-${cluster}` },
        data: { [`${cluster}.conf`]: 'x', size: size(cluster) },
      }));
    expect(named(() => '1').findings()).toEqual([]);
    expect(named((cluster) => (cluster === 'east' ? '1' : '2')).findings()).toEqual([
      'undeclared-difference: ConfigMap ops/backup-east or ops/backup-west differs in data.size: east has "1", west has "2".',
    ]);
  });
});

describe('raw manifests', () => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'sitewright-drift-'));
  afterAll(() => fs.rmSync(folder, { recursive: true }));

  function withFiles(texts: readonly string[], props: Partial<AppProps> = {}): Files {
    const [manifests, other] = texts.map((text, at) => {
      fs.writeFileSync(join(folder, `${at}.yaml`), `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\n${text}\n`);
      return join(folder, `${at}.yaml`);
    });
    const overrides = [{ clusters: [west], reason: 'Its own file', manifests: other }];
    return treeOf(app({ name: 'web', namespace: shop, selector: { app: 'web' }, manifests, overrides, ...props }));
  }

  test('are read back as the compiler saw them, in the fleet that uses every feature', () => {
    for (const [path, content] of Object.entries(MANIFESTS)) {
      fs.mkdirSync(dirname(join(folder, 'features', path)), { recursive: true });
      fs.writeFileSync(join(folder, 'features', path), content);
    }
    const tree = Files.of(everyFeature(join(folder, 'features'), 'dist'));
    expect(tree.findings()).toEqual([]);
  });

  test('keep their numbers, however they are written', () => {
    const odd =
      'odd: {mode: 0644, size: 1e3, rate: 1.0, on: True, mask: 0x1F, tag: "1.10", base: &b {a: .5}, more: {<<: *b}}';
    expect(withFiles([odd, odd], { clusters: [west] }).findings()).toEqual([]);
    const tagged = 'odd: {a: !!binary aGk=, b: !!int "5", c: !!str 5}';
    expect(withFiles([tagged, tagged], { clusters: [west] }).findings()).toEqual([]);
    expect(withFiles([odd, odd.replace('0644', '420')]).findings()).toEqual([]);
    expect(withFiles([odd, odd.replace('1.10', '1.1')]).findings()).toEqual([expect.stringContaining('odd.tag')]);
    expect(withFiles([odd, odd.replace('0644', '0600')], { waive: WAIVE }).findings()).toEqual([]);
  });

  test('that say the same are silent', () => {
    expect(withFiles(['data: {a: x, b: z}', '# West\ndata:\n  b: "z"\n  a: x']).findings()).toEqual([]);
  });

  test('that differ are drift, at the lines that differ, until a waiver says why', () => {
    const texts = ['one', 'two'].map((word) => `data: {conf: "first\\n${word}\\nlast\\n"}`);
    expect(withFiles(texts).drift().diagnostics).toMatchObject([
      {
        message: 'ConfigMap shop/web differs in data.conf: east has … "one" …, west has … "two" ….',
        hint: expect.stringContaining('The manifests of the app "shop/web" differ'),
      },
    ]);
    expect(withFiles(texts, { waive: WAIVE }).findings()).toEqual([]);
  });
});

describe('the facts', () => {
  const ranges = (at: number) => ({
    kubernetes: '1.34.3',
    podCidr: `10.${at}.0.0/16`,
    nodeCidr: `172.16.${at}.0/24`,
    apiEndpoint: `172.16.${at}.1:6443`,
    apiServerAddresses: [`172.16.${at}.1`],
  });
  const differing = (files: Files) => files.facts.split('\n').filter((line) => /^\* differs\/\S+ \{/.test(line));

  test('are not needed for Cilium beside plain policies, which mean the same', () => {
    const clusters = [
      cluster({
        name: 'east',
        ...ranges(1),
        cni: cilium({ version: '1.19.6', install: false, clusterName: 'orient' }),
      }),
      cluster({ name: 'west', ...ranges(2) }),
    ];
    const both = namespace({ name: 'shop', clusters });
    const db = app({ name: 'db', namespace: both, image, ports: { sql: 5432, stats: 'UDP/8125' } });
    const calls = [db.port('sql', 'stats'), apiServer(), nodes(10250), cidr('192.168.0.0/16', 'TCP/80-90')];
    const web = app({ name: 'web', namespace: both, image, ports: { http: 8080 }, calls });
    const tree = treeOf(db, web, allow({ from: world(), to: web }), allow({ from: both, to: db, ports: ['all'] }));
    expect(differing(tree)).toEqual([]);
    expect(tree.findings()).toEqual([]);
    expect(tree.replacing('west/namespaces/shop/db.policy.yaml', 'Ingress', 'Egress').findings()).toEqual([
      'edited-by-hand: NetworkPolicy shop/app-db differs in isolation: east has ["ingress"], west has ["egress"].',
    ]);
  });

  test('stay as they are when both sites change alike', () => {
    const version = (tag: number) => {
      const db = app({ name: 'db', namespace: shop, image, ports: { sql: 5430 + tag }, share: 'local-first' });
      const overrides = [{ clusters: [west], reason: 'Smaller site', replicas: 2 }];
      const extra = app({ name: 'extra', namespace: shop, image, calls: [db, world(440 + tag)] });
      return webWith({ image: `web:${tag}`, replicas: 3, overrides, calls: [db] }, db, extra, mesh);
    };
    expect(differing(version(1))).toHaveLength(2);
    expect(version(2).facts).toBe(version(1).facts);
  });

  test('keep a line that does not change between any two that may', () => {
    const version = (tag: number) =>
      differing(
        treeOf(['a', 'b', 'c'].map((name) => app({ name, namespace: shop, image: `x:${tag}`, clusters: [east] }))),
      );
    const [before, after] = [version(1), version(2)];
    const marks = before.map((line, at) => (line === after[at] ? '.' : 'x')).join('');
    expect(marks).toMatch(/^(?:\.+x){3}\.+$/);
  });

  test('give the reason of an override that adds a call, but never its peer or port', () => {
    const calls = [cidr('203.0.113.0/24', 7443)];
    const tree = webWith({ calls: [world(443)], overrides: [{ clusters: [west], reason: 'Local bank', calls }] });
    expect(tree.declared()).toBe(`Override of shop/web: Local bank
  CiliumNetworkPolicy shop/app-web, egress to cidr:203.0.113.0/24: east has none, west has "TCP/7443"
`);
    expect(tree.facts).not.toMatch(/203\.0\.113|TCP/);
    expect(tree.editing(POLICY, 'Policy', ({ spec }) => spec.egress.shift()).findings()).toEqual([
      'edited-by-hand: CiliumNetworkPolicy shop/app-web differs in an egress rule: west has none, but the source, with the override "Local bank", gives it one.',
    ]);
  });

  test('give each override the fields that it sets', () => {
    const settings: Record<string, Partial<AppProps>> = {
      image: { image: 'web:2' },
      args: { args: ['--fast'] },
      env: { env: { A: '1' } },
      labels: { labels: { tier: 'edge' } },
      replicas: { replicas: 3 },
      probes: { probes: { readiness: { tcp: 'http' } } },
      resources: { resources: { limits: { memory: '1Gi' } } },
      security: { security: { runAsUser: 1000 } },
      volumes: { volumes: { conf: { mountPath: '/etc/web', files: { 'a.ini': 'a' } } } },
      nodeSelector: { nodeSelector: { disk: 'ssd' } },
    };
    for (const [reason, props] of Object.entries(settings)) {
      const overrides = [
        { clusters: [west], reason, ...props },
        { clusters: [east], reason: 'other', env: { B: '2' } },
      ];
      const own = webWith({ overrides: overrides as Json })
        .drift()
        .differences.filter(({ field }) => !field?.includes('[B]'));
      expect(new Set(own.map(({ why }) => why?.reason))).toEqual(new Set([reason]));
    }
  });

  test('keep apart two namespaces of one name, and a guest from its hosts', () => {
    const pair = (names: string[], tag: string) => {
      const clusters = names.map((name) => cluster({ name, kubernetes: '1.34.3' }));
      const own = namespace({ name: 'tools', clusters, constructs: making(() => ({ data: { tag } })) });
      return app({
        name: 'web',
        namespace: own,
        image,
        overrides: [{ clusters: [clusters[0]], reason: tag, replicas: 1 }],
      });
    };
    const namesakes = treeOf(pair(['a', 'b'], 'one'), pair(['c', 'd'], 'two'));
    expect(namesakes.drift().compared.map(({ clusters }) => clusters.join())).toEqual(['a,b', 'c,d']);
    expect(namesakes.findings()).toEqual([]);

    const data = namespace({ name: 'data', clusters: [east] });
    const db = app({ name: 'db', namespace: data, image, ports: { sql: 5432 }, share: 'balanced' });
    const guest = webWith({ calls: [db] }, db, mesh);
    expect(guest.texts.has('west/namespaces/data/namespace.yaml')).toBe(true);
    for (const tree of [guest, guest.unrecorded()]) {
      expect(tree.drift().compared.map((each) => each.namespace)).toEqual(['shop']);
      expect(tree.findings()).toEqual([]);
    }
  });
});
