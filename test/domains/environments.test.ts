import { describe, expect, test } from '@jest/globals';
import { ApiObject } from 'cdk8s';
import { allow, app, domain, environment, namespace, world } from 'sitewright';
import { build, type Output } from '../support/compile.js';
import { cart, clusterNumber, dev, flowsOf, image, live1, live2, prod, sales, salesWith } from './support.js';
import { staging, team, test1, test2 } from './support.js';

const foldersOf = ({ files }: Output) =>
  [...files.keys()]
    .flatMap((path) => /^(\w+)\/namespaces\/(.+)\/namespace\.yaml$/.exec(path)?.slice(1).join('/') ?? [])
    .sort();

const podOf = (output: Output, cluster: string, id: string) => {
  const { replicas, template } = output.find(cluster, 'Deployment', id).spec;
  return { replicas, ...template.spec.containers[0] };
};

const ports = { http: 8080 };

describe('a namespace in a domain', () => {
  test('appears in each environment, and two of them share a cluster', () => {
    expect(foldersOf(build(cart))).toEqual(['live1/cart-prod', 'test1/cart-dev', 'test1/cart-staging']);
  });

  test('keeps its name where the environment has no suffix', () => {
    const bare = ['blue', 'green'].map((name) => environment({ name, class: 'non-production', suffix: '' }));
    const home = salesWith({ environments: [bare[0].in(test1), bare[1].in(test2)] });
    expect(foldersOf(build(namespace({ name: 'cart', domain: home })))).toEqual(['test1/cart', 'test2/cart']);
  });

  test('can be in some environments only, and so can an app', () => {
    const tools = namespace({ name: 'tools', domain: sales, environments: [dev, 'staging'] });
    const output = build(app({ name: 'mock', namespace: tools, image, environments: [dev] }));
    expect(foldersOf(output)).toEqual(['test1/tools-dev', 'test1/tools-staging']);
    expect(output.objects('test1', 'Deployment').map(({ metadata }) => metadata.namespace)).toEqual(['tools-dev']);
  });

  test('takes Pod Security and default deny from the override of each environment', () => {
    const overrides = [
      { environments: [dev], podSecurity: { enforce: 'baseline' }, defaultDeny: { egress: false } },
    ] as const;
    const output = build(namespace({ name: 'cart', domain: sales, podSecurity: { warn: 'restricted' }, overrides }));
    const levels = (name: string) =>
      ['enforce', 'warn'].map(
        (mode) => output.find('test1', 'Namespace', name).metadata.labels[`pod-security.kubernetes.io/${mode}`],
      );
    const denied = (name: string) => output.find('test1', 'NetworkPolicy', `${name}/default-deny`).spec.policyTypes;
    expect([levels('cart-dev'), denied('cart-dev')]).toEqual([['baseline', 'restricted'], ['Ingress']]);
    expect([levels('cart-staging'), denied('cart-staging')]).toEqual([
      ['restricted', 'restricted'],
      ['Ingress', 'Egress'],
    ]);
  });

  test('depends on the copy in its own environment', () => {
    const output = build(cart, namespace({ name: 'late', domain: sales, dependsOn: [cart] }));
    expect(output.find('test1', 'Kustomization', 'flux-system/ns-late-staging').spec.dependsOn).toEqual([
      { name: 'ns-cart-staging' },
    ]);
  });

  test('tells constructs their environment', () => {
    const output = build(
      namespace({
        name: 'cart',
        domain: sales,
        constructs: (scope, { environment: stage }) =>
          void new ApiObject(scope, 'c', {
            apiVersion: 'v1',
            kind: 'ConfigMap',
            metadata: { name: 'c' },
            data: { stage },
          }),
      }),
    );
    expect(output.objects('test1', 'ConfigMap').map(({ data }) => data.stage)).toEqual(['dev', 'staging']);
  });
});

describe('overrides of an app', () => {
  const home = salesWith({ environments: [dev.in(test1), staging.in(test1), prod.in(live1, live2)] });
  const overrides = [
    { environments: [prod], clusters: [live2], reason: 'Canary', image: 'registry.example/web:3' },
    { clusters: [live2], reason: 'Smaller', replicas: 2, image: 'registry.example/web:2' },
    { environments: [prod], replicas: 6, resources: { requests: { memory: '1Gi' } } },
  ];
  const webWith = (own: typeof overrides) =>
    build(
      app({
        name: 'web',
        namespace: namespace({ name: 'cart', domain: home }),
        image,
        resources: { requests: { cpu: '1' } },
        overrides: own,
      }),
    );

  test('hold for their environment alone, and the narrower one wins', () => {
    const output = webWith(overrides);
    expect(podOf(output, 'test1', 'cart-dev/web')).toMatchObject({ image, replicas: undefined });
    expect(podOf(output, 'live1', 'cart-prod/web')).toMatchObject({
      image,
      replicas: 6,
      resources: { requests: { cpu: '1', memory: '1Gi' } },
    });
    expect(podOf(output, 'live2', 'cart-prod/web')).toMatchObject({ image: 'registry.example/web:3', replicas: 2 });
  });

  test('give the same bytes in any order', () => {
    expect(webWith(overrides.toReversed()).files).toEqual(webWith(overrides).files);
  });
});

describe('a flow', () => {
  const db = app({ name: 'db', namespace: cart, image, ports });

  test.each([
    ['a handle', db],
    ['a name', 'cart/db'],
  ])('to %s stays inside each environment, and so does its address', async (_, target) => {
    const web = app({ name: 'web', namespace: 'cart', image, calls: [target], env: { DB: db.address() } });
    expect(await flowsOf(db, web)).toEqual([
      'live1/cart-prod/web -> live1/cart-prod/db TCP/8080',
      'test1/cart-dev/web -> test1/cart-dev/db TCP/8080',
      'test1/cart-staging/web -> test1/cart-staging/db TCP/8080',
    ]);
    expect(podOf(build(db, web), 'test1', 'cart-staging/web').env).toEqual([
      { name: 'DB', value: 'db.cart-staging.svc.cluster.local:8080' },
    ]);
  });

  test('in an override exists in that environment alone', async () => {
    const web = app({ name: 'web', namespace: cart, image, overrides: [{ environments: [staging], calls: [db] }] });
    expect(await flowsOf(db, web)).toEqual(['test1/cart-staging/web -> test1/cart-staging/db TCP/8080']);
  });

  const web = app({ name: 'web', namespace: cart, image });

  test.each([
    ['a handle', db.in(staging)],
    ["the environment's name", db.in('staging')],
    ['the environment in front', 'staging/cart/db'],
    ['the name with its suffix', 'cart-staging/db'],
  ])('crosses to an environment that is named by %s', async (_, to) => {
    expect(await flowsOf(db, web, allow({ from: web.in(dev), to }))).toEqual([
      'test1/cart-dev/web -> test1/cart-staging/db TCP/8080',
    ]);
  });

  test('stays at home when the caller is in one of the named environments', async () => {
    expect(await flowsOf(db, web, allow({ from: web.in(dev, staging), to: db.in(dev, staging) }))).toEqual([
      'test1/cart-dev/web -> test1/cart-dev/db TCP/8080',
      'test1/cart-staging/web -> test1/cart-staging/db TCP/8080',
    ]);
  });

  test('from outside any domain reaches each environment of its own cluster', async () => {
    const monitoring = namespace({ name: 'monitoring', clusters: [test1] });
    const scraper = app({ name: 'scraper', namespace: monitoring, image, ports, calls: [db] });
    expect(await flowsOf(db, web, scraper, allow({ from: web.in(test1), to: scraper }))).toEqual([
      'test1/cart-dev/web -> test1/monitoring/scraper TCP/8080',
      'test1/cart-staging/web -> test1/monitoring/scraper TCP/8080',
      'test1/monitoring/scraper -> test1/cart-dev/db TCP/8080',
      'test1/monitoring/scraper -> test1/cart-staging/db TCP/8080',
    ]);
  });

  test('from the world opens only the environment that is named', async () => {
    expect(await flowsOf(db, allow({ from: world(), to: db.in(prod) }))).toEqual([
      'entity:world -> live1/cart-prod/db TCP/8080',
    ]);
  });
});

describe('a feature branch', () => {
  const list = [
    'Fix/Übung_2',
    { name: 'feature/login', namespaces: ['cart'], images: { 'cart/web': 'registry.example/web:pr-7' } },
  ];
  const home = salesWith({ branches: { basedOn: dev, list } });
  const db = app({ name: 'db', namespace: namespace({ name: 'stock', domain: home }), image, ports });
  const web = app({
    name: 'web',
    namespace: namespace({ name: 'cart', domain: home }),
    image,
    calls: [db],
    overrides: [
      { environments: [dev], replicas: 2, image: 'registry.example/web:dev', env: { LEVEL: 'debug' } },
      { environments: ['feature-login'], replicas: 1 },
    ],
  });

  test('gets a namespace under a name that follows from its own', () => {
    expect(foldersOf(build(db, web)).filter((folder) => !/(dev|staging|prod)$/.test(folder))).toEqual([
      'test1/cart-feature-login',
      'test1/cart-fix-bung-2',
      'test1/stock-fix-bung-2',
    ]);
  });

  test("takes its base's overrides, then its own, and its image from the list", () => {
    const env = [{ name: 'LEVEL', value: 'debug' }];
    const output = build(db, web);
    expect(podOf(output, 'test1', 'cart-feature-login/web')).toMatchObject({
      replicas: 1,
      image: 'registry.example/web:pr-7',
      env,
    });
    expect(podOf(output, 'test1', 'cart-fix-bung-2/web')).toMatchObject({
      replicas: 2,
      image: 'registry.example/web:dev',
      env,
    });
  });

  test("calls its own copy, or else its base's, and nobody calls it", async () => {
    expect((await flowsOf(db, web)).filter((flow) => /feature|fix/.test(flow))).toEqual([
      'test1/cart-feature-login/web -> test1/stock-dev/db TCP/8080',
      'test1/cart-fix-bung-2/web -> test1/stock-fix-bung-2/db TCP/8080',
    ]);
  });

  test('is one environment for two domains that list it', async () => {
    const [one, two] = ['one', 'two'].map((name) =>
      namespace({
        name,
        domain: domain({ name, owner: team, environments: [dev.in(test1)], branches: { basedOn: dev, list: ['x'] } }),
      }),
    );
    const api = app({ name: 'api', namespace: two, image, ports });
    expect(await flowsOf(api, app({ name: 'web', namespace: one, image, calls: [api] }))).toContain(
      'test1/one-x/web -> test1/two-x/api TCP/8080',
    );
  });
});

describe('a pinned app', () => {
  const old = clusterNumber(9, 'old', { kubernetes: '1.32.9' });
  const others = [app({ name: 'web', namespace: cart, image }), namespace({ name: 'stock', domain: sales })];
  const runs = (output: Output, cluster: string) =>
    output.objects(cluster, 'Deployment').map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);

  test('runs on the extra cluster in that environment, where only its namespace follows it', () => {
    const pinned = [{ environment: prod, clusters: [old], reason: 'Uses a removed API' }];
    const output = build(others, app({ name: 'legacy', namespace: cart, image, pinned }));
    expect(foldersOf(output).filter((folder) => folder.startsWith('old/'))).toEqual(['old/cart-prod']);
    expect([runs(output, 'old'), runs(output, 'live1')]).toEqual([['cart-prod/legacy'], ['cart-prod/web']]);
    expect(runs(output, 'test1')).toContain('cart-dev/legacy');
  });

  test('takes the feature branches of that environment with it', () => {
    const home = namespace({ name: 'cart', domain: salesWith({ branches: { basedOn: dev, list: ['x'] } }) });
    const pinned = [{ environment: dev, clusters: [old], reason: 'Uses a removed API' }];
    const output = build(app({ name: 'legacy', namespace: home, image, pinned }));
    expect(runs(output, 'old')).toEqual(['cart-dev/legacy', 'cart-x/legacy']);
    expect(runs(output, 'test1')).toEqual(['cart-staging/legacy']);
  });

  test('can keep an older image there, beside the new one', () => {
    const pinned = [{ environment: 'prod', clusters: ['live1', old], reason: 'Old clients' }];
    const overrides = [{ clusters: [old], reason: 'Old clients', image: 'registry.example/web:0.9' }];
    const output = build(app({ name: 'legacy', namespace: 'cart', image, pinned, overrides }), cart);
    expect(['old', 'live1'].map((cluster) => podOf(output, cluster, 'cart-prod/legacy').image)).toEqual([
      'registry.example/web:0.9',
      image,
    ]);
  });
});
