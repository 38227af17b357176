import { describe, expect, test } from '@jest/globals';
import { ccnp, cnp, DB, DB_ENDPOINT, deployment, knp, service, SHOP, tcp } from '../manifests.js';
import { calleesOf, codesOf, on, type Document } from '../support.js';

const RESOLVER = 'toEndpoints: [{matchLabels: {io.kubernetes.pod.namespace: kube-system, k8s-app: kube-dns}}]';
const PLAIN_DNS = `{${RESOLVER}, toPorts: [{ports: [{port: "53"}]}]}`;

const entries = (names: readonly string[]) =>
  names.map((name) => `{${name.includes('*') ? 'matchPattern' : 'matchName'}: "${name}"}`).join(', ');
const lookingUp = (...names: string[]) =>
  `{${RESOLVER}, toPorts: [{ports: [{port: "53", protocol: UDP}], rules: {dns: [${entries(names)}]}}]}`;
const calling = (name: string, port: number = 443) => `{toFQDNs: [${entries([name])}], ${tcp(port)}}`;
const egress = (...rules: string[]) => cnp(`${DB_ENDPOINT}, egress: [${rules.join(', ')}]`);
const callees = (...documents: Document[]) => calleesOf('shop/db', [...SHOP, ...documents]);

describe('toFQDNs', () => {
  test.each<[string, string[], string[]]>([
    ['works with a DNS rule', [calling('a.example'), lookingUp('*')], ['a.example']],
    ['ignores case and the final dot', [calling('A.Example.'), lookingUp('a.EXAMPLE')], ['a.example']],
    ['does nothing without DNS', [calling('a.example')], []],
    ['does nothing where DNS is not watched', [calling('a.example'), PLAIN_DNS], []],
    ['does nothing if the name may not be looked up', [calling('a.example'), lookingUp('b.example')], []],
    [
      'works once a plain rule lifts that limit',
      [calling('a.example'), lookingUp('b.example'), PLAIN_DNS],
      ['a.example'],
    ],
    ['is narrowed to what may be looked up', [calling('*.a.example'), lookingUp('x.a.example')], ['x.a.example']],
    ['* is one label', [calling('x.a.example'), calling('y.x.a.example'), lookingUp('*.a.example')], ['x.a.example']],
    ['** is any depth', [calling('y.x.a.example'), lookingUp('**.a.example')], ['y.x.a.example']],
    ['neither is the bare name', [calling('a.example'), lookingUp('*.a.example', '**.a.example')], []],
    [
      '* may be a part of a label',
      [calling('api-1.example'), calling('www.example'), lookingUp('api-*.example')],
      ['api-1.example'],
    ],
    ['a pattern takes in its names', [calling('*.a.example'), calling('x.a.example'), lookingUp('*')], ['*.a.example']],
    ['* alone is every name, and no address', [calling('*'), lookingUp('*')], ['*']],
  ])('%s', (_, rules, names) => {
    expect(callees(egress(...rules))).toEqual(on('TCP/443', ...names.map((name) => `fqdn:${name}`)));
  });

  test('a DNS rule alone allows no name', () => expect(callees(egress(lookingUp('a.example')))).toEqual([]));

  test('a name lists what its pattern lacks', () => {
    expect(callees(egress(calling('*.a.example'), calling('x.a.example', 22), lookingUp('*')))).toEqual([
      'fqdn:*.a.example TCP/443',
      'fqdn:x.a.example TCP/22',
    ]);
  });

  test.each([
    ['another policy on the pod', ccnp(`endpointSelector: {}, egress: [${lookingUp('*')}]`), true],
    [
      'a policy that does not isolate',
      ccnp(`endpointSelector: {}, enableDefaultDeny: {egress: false}, egress: [${lookingUp('*')}]`),
      true,
    ],
    ['another pod', cnp(`endpointSelector: {matchLabels: {app: web}}, egress: [${lookingUp('*')}]`, 'shop/dns'), false],
    [
      'a NetworkPolicy',
      knp(`${DB}, egress: [{to: [{namespaceSelector: {}}], ports: [{port: 53, protocol: UDP}]}]`),
      false,
    ],
  ])('with the DNS rule of %s', (_, dns, works) => {
    expect(callees(egress(calling('a.example')), dns).includes('fqdn:a.example TCP/443')).toBe(works);
  });

  test('is part of the world, for an allowance and for a denial', () => {
    const rules = [calling('a.example'), lookingUp('*')];
    const denial = cnp(`${DB_ENDPOINT}, egressDeny: [{toEntities: [world]}]`, 'shop/deny');
    expect(callees(egress(...rules, `{toEntities: [world], ${tcp(443)}}`))).toEqual(['entity:world TCP/443']);
    expect(callees(egress(...rules), denial)).toEqual([]);
  });
});

describe('DNS', () => {
  const coredns = deployment('kube-system/coredns', { labels: { 'k8s-app': 'kube-dns' } });

  test('is listed only on request', () => {
    const source = [...SHOP, coredns, egress(lookingUp('*'))];
    expect(calleesOf('shop/db', source)).toEqual([]);
    expect(calleesOf('shop/db', source, { all: true })).toEqual(['kube-system/coredns UDP/53']);
  });

  test('is listed where more passes to the resolver', () => {
    expect(callees(coredns, egress(lookingUp('*'), `{${RESOLVER}, ${tcp(9153)}}`))).toEqual([
      'kube-system/coredns TCP/9153, UDP/53',
    ]);
  });

  test('port 53 of another pod is not DNS', () => {
    expect(callees(egress(`{toEndpoints: [{matchLabels: {app: web}}], ${tcp(53)}}`))).toEqual(['shop/web TCP/53']);
  });
});

describe('toServices', () => {
  const ports = [{ port: 80, targetPort: 8080 }];
  const SERVICES = [
    service('shop/site', { selector: { app: 'web' }, ports }, { labels: { public: 'yes' } }),
    service('ops/site', { selector: { app: 'probe' }, ports }, { labels: { public: 'yes' } }),
    service('shop/outside', { ports }),
  ];
  const policy = (peer: string) => egress(`{toServices: [{${peer}}], ${tcp(8080)}}`);

  test.each([
    ['is the pods behind it', 'k8sService: {serviceName: site, namespace: ops}', ['ops/probe']],
    ['without a namespace is in any', 'k8sService: {serviceName: site}', ['ops/probe', 'shop/web']],
    ['by label', 'k8sServiceSelector: {selector: {matchLabels: {public: "yes"}}}', ['ops/probe', 'shop/web']],
    ['by label in a namespace', 'k8sServiceSelector: {selector: {}, namespace: ops}', ['ops/probe']],
    ['may be the API server', 'k8sService: {serviceName: kubernetes, namespace: default}', ['entity:kube-apiserver']],
  ])('%s', (_, peer, expected) => {
    expect(callees(...SERVICES, policy(peer))).toEqual(on('TCP/8080', ...expected));
    expect(codesOf([...SHOP, ...SERVICES, policy(peer)])).toEqual([]);
  });

  test.each(['missing', 'outside'])('opens its port to nobody where the pods of "%s" are unknown', (name) => {
    const documents = [...SERVICES, policy(`k8sService: {serviceName: ${name}, namespace: shop}`)];
    expect(callees(...documents)).toEqual([]);
    expect(codesOf([...SHOP, ...documents])).toEqual(['unresolved-reference']);
  });
});
