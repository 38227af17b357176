import { describe, expect, test } from '@jest/globals';
import { allow, anyPod, apiServer, app, cidr, cluster, fqdn, namespace, world } from 'sitewright';
import { build, codesOf, type Json } from '../support/compile.js';
import { east, image, shop, west } from '../support/fleet.js';
import { endpoint, lab, policy } from '../support/policies.js';

/** What a misspelt field or an import cycle gives. */
const typo: Json = undefined;

const db = app({ name: 'db', namespace: shop, image, ports: { sql: 5432 } });
const open = namespace({ name: 'open', clusters: [east, west], defaultDeny: false });
const web = (props: object) => app({ name: 'web', namespace: shop, image, ...props });
const flow = (props: object) => allow({ from: shop, to: db, ...props });
const own = (props: object) => cluster({ name: 'own', kubernetes: '1.34.3', ...props });
const tools = namespace({ name: 'tools', clusters: [lab] });

describe('undefined', () => {
  test.each<[string, object]>([
    ['a caller', flow({ from: typo })],
    ['one of several targets', flow({ to: [db, typo] })],
    ['a call', web({ calls: [typo] })],
    ['a port in a list', flow({ ports: [5432, typo] })],
    ['the port of a peer', flow({ to: apiServer(typo) })],
    ['the name of a port', flow({ to: db.port(typo) })],
    ['a pin', flow({ from: anyPod().in(typo) })],
    ['a range', flow({ from: cidr(typo) })],
    ['an exception', flow({ from: cidr('203.0.113.0/24').except(typo) })],
    ['a host name', flow({ to: fqdn(typo, 443) })],
    ['a label of a selector', web({ image: undefined, selector: { app: 'web', tier: typo } })],
    ['a label of the resolver', own({ dns: { selector: { app: typo } } })],
    ['HTTP limits', flow({ http: typo })],
    ['HTTP limits in a call', web({ calls: [{ to: db, http: typo }] })],
    ['the method of a limit', flow({ http: { method: typo, path: '/' } })],
    ['the path of a limit', flow({ http: { method: 'GET', path: typo } })],
  ])('as %s is an error', (_, declaration) => {
    expect(codesOf(db, declaration)).toEqual(['invalid-prop']);
  });

  test.each<[string, object]>([
    ['the ports of a flow whose target has a usual one', flow({ ports: typo })],
    ['the clusters of an app', web({ clusters: typo })],
    ['a pod port', web({ ports: { http: { port: 80, targetPort: typo } } })],
    ['a protocol', web({ ports: { dns: { port: 53, protocol: typo } } })],
    ['defaultDeny in an open namespace', web({ namespace: open, defaultDeny: typo })],
    ['one direction of it', web({ namespace: open, defaultDeny: { ingress: true, egress: typo } })],
    ['the overrides of such an app', web({ namespace: open, overrides: typo })],
    ['defaultDeny in one', web({ namespace: open, overrides: [{ clusters: [east], reason: 'A', defaultDeny: typo }] })],
    ['the resolver', own({ dns: typo })],
    ['a range that world() leaves out', [own({ nodeCidr: typo }), allow({ from: tools, to: world(443) })]],
    ['a member of an included record', { db, web: typo }],
    ['an entry of an exported list', { apps: [db, typo] }],
  ])('as %s draws a warning', (_, declaration) => {
    expect(build(db, declaration).warnings.map(({ code }) => code)).toEqual(['undefined-value']);
  });

  test.each<[string, object]>([
    ['the ports of a flow whose target names them', flow({ to: db.port('sql'), ports: undefined })],
    ['a reason or a date', flow({ reason: undefined, expires: undefined })],
    ['a setting of a workload', web({ replicas: undefined, share: undefined, calls: undefined })],
    ['the clusters of an app that has only one', web({ namespace: tools, clusters: undefined })],
    ['defaultDeny in a denied namespace', web({ defaultDeny: undefined, overrides: undefined })],
    ['defaultDeny of a namespace', namespace({ name: 'a', clusters: [east], defaultDeny: undefined })],
    ['a range that no policy depends on', own({ cni: undefined, podCidr: undefined, nodeCidr: undefined })],
  ])('as %s means that it is left out', (_, declaration) => {
    expect(codesOf(db, declaration)).toEqual([]);
  });
});

test.each<[string, unknown]>([
  ['an address', db.address()],
  ['an object without a prototype', Object.create(null)],
  ['an object whose toString is no function', { toString: 1 }],
])('%s in place of a choice is reported, though it cannot be turned into text', (_, kind) => {
  expect(codesOf(db, web({ kind }))).toEqual(['invalid-prop']);
});

test.each(['toString', 'toJSON', 'resolve', 'then', 'length', '0'])(
  'a label named %s stays in the selectors',
  (key) => {
    const selector = { app: 'web', [key]: 'yes' };
    const both = namespace({ name: 'both', clusters: [east, lab] });
    const old = app({ name: 'web', namespace: both, selector });
    const output = build(old, allow({ from: old, to: old, ports: 1 }));
    const [cilium, plain] = ['east', 'lab'].map((where) => policy(output, where, 'both/app-web').spec);
    expect([cilium.endpointSelector, plain.podSelector, plain.ingress[0].from[0].podSelector]).toEqual(
      Array(3).fill({ matchLabels: selector }),
    );
    expect(cilium.ingress[0].fromEndpoints[0].matchLabels).toEqual({
      ...endpoint('east', 'both').matchLabels,
      ...selector,
    });
  },
);

test.each(['__proto__', 'constructor'])('the key %s is kept as a variable, and refused as a label', (key) => {
  const record = Object.fromEntries([[key, 'yes']]);
  const { spec } = build(web({ env: record })).find('east', 'Deployment', 'shop/web');
  expect(spec.template.spec.containers[0].env).toEqual([{ name: key, value: 'yes' }]);
  expect(codesOf(web({ image: undefined, selector: { app: 'web', ...record } }))).toEqual(['invalid-prop']);
});
