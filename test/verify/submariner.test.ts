import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { allow, app, cidr, fleet, namespace, world, type Fleet, type FleetProps } from 'sitewright';
import type { Damage } from '../../src/compile.js';
import { callsIn } from '../analysis/submariner/oracle.js';
import { runs } from '../properties/runs.js';
import { Output, type Json } from '../support/compile.js';
import { image } from '../support/fleet.js';
import { clusterSet, WAIVED, type SetOptions } from './submariner-fleet.js';
import { compiled, editing, findings, onPolicy, OUR_BUG, readBack, ruleWith } from './support.js';

const SHARED = { image, clusters: ['east'], share: 'local-first' } as const;

/** `web` calls `pay`, and `cart` calls `stock` and `db`. The first two Services have the same port. */
function shop(options: SetOptions = {}, ...more: FleetProps['include']): Fleet {
  const { clusters, include } = clusterSet(options);
  const own = { namespace: namespace({ name: 'shop', clusters }) };
  const pay = app({ ...own, ...SHARED, name: 'pay', ports: { http: { port: 80, targetPort: 8080 } } });
  const stock = app({ ...own, ...SHARED, name: 'stock', ports: { http: { port: 80, targetPort: 9000 } } });
  const db = app({ ...own, ...SHARED, name: 'db', kind: 'StatefulSet', ports: { sql: 5432 } });
  const web = app({ ...own, name: 'web', image, calls: [pay] });
  const cart = app({ ...own, name: 'cart', image, clusters: ['west'], calls: [stock, db] });
  return fleet({ name: 'test', include: [include, pay, stock, db, web, cart, ...more] });
}

const wider = (root: Fleet) => compiled(root).diagnostics.filter(({ code }) => code === 'wider-than-declared');

describe('wider-than-declared', () => {
  test('is given once for each flow, and names who else is let in', () => {
    const { diagnostics } = compiled(shop());
    expect(diagnostics.map(({ code, prop }) => `${code} ${prop}`)).toEqual(
      ['calls,0', 'calls,0', 'calls,1'].map((prop) => `wider-than-declared ${prop}`),
    );
    expect(diagnostics[0].message.split(/(?<=\.) /)).toEqual([
      'The mesh "compass" knows other clusters only by address.',
      'The rule at east/shop/pay admits every pod of "west" (10.2.0.0/16) on TCP/8080.',
      'Their own egress lets these through, undeclared: west/shop/cart and any pod in west/submariner-operator and the namespaces of "west" that the fleet lacks.',
      'The rule at west/shop/web opens TCP/80 to 10.101.0.0/16, which also leads to east/shop/stock on TCP/9000.',
      'Their own ingress admits that.',
    ]);
  });

  test('leaves out a caller that another flow declares', () => {
    const [{ message }] = wider(shop({}, allow({ from: 'shop/cart', to: 'shop/pay' })));
    expect(message).not.toContain('west/shop/cart');
  });

  test('is waived for every flow on the mesh, and the last line still does not say that nothing else passes', () => {
    const root = shop({ waive: WAIVED });
    expect(findings(root)).toEqual([]);
    expect(readBack(root).verified).toMatch(
      /^Verified: the manifests allow 4 declared flows and DNS, and beyond that only what rules by address must let in across "compass"/,
    );
  });

  test('is given for a range that covers another member, and not for a world() that leaves it out', () => {
    const messages = (...flows: FleetProps['include']) =>
      wider(shop({ isGlobalnet: true }, ...flows)).flatMap(({ message }) =>
        message.includes('also covers') ? [message] : [],
      );
    expect(messages(allow({ from: world(), to: 'shop/pay' }), allow({ from: 'shop/web', to: world(443) }))).toEqual([]);
    expect(messages(allow({ from: cidr('244.2.3.0/24'), to: 'shop/pay' }))).toEqual([
      'cidr:244.2.3.0/24 also covers addresses of "west" (244.2.0.0/16), which the mesh "compass" knows only by address. So east/shop/pay can be called by the pods there on TCP/8080.',
    ]);
  });

  test("is given for Cilium's world, which holds every address", () => {
    const messages = wider(
      shop({ hasCilium: true, waive: { 'unsupported-cni': 'Tried' } }, allow({ from: 'shop/cart', to: world(443) })),
    ).map(({ message }) => message);
    expect(messages).toContainEqual(
      expect.stringContaining('entity:world also covers addresses of "east" (10.1.0.0/16, 10.101.0.0/16)'),
    );
  });

  test('world() is still listed by its name', () => {
    const { flows, unevaluated } = readBack(shop({}, allow({ from: 'shop/cart', to: world(443) })));
    expect(flows.filter(({ to }) => !to.includes('/shop/'))).toMatchObject([
      { from: 'west/shop/cart', to: 'entity:world' },
    ]);
    expect(unevaluated).toEqual([]);
  });
});

describe.each([false, true])('damage, with Globalnet %s', (isGlobalnet) => {
  const [source, services] = isGlobalnet ? ['244.2.0.0/16', '244.1.0.0/16'] : ['10.2.0.0/16', '10.101.0.0/16'];
  const [WEB, PAY] = ['west/shop/app-web', 'east/shop/app-pay'];

  function caught(damage: Damage): string[] {
    const { diagnostics, output } = compiled(shop({ isGlobalnet, waive: WAIVED }), damage);
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    expect([output, ...new Set(errors.map(({ hint }) => hint))]).toEqual([undefined, OUR_BUG]);
    return errors.map(({ code, message }) => `${code}: ${message}`).sort();
  }
  const blocked = (traffic: string) => expect.stringMatching(`^blocked-flow: .*${traffic}`);
  const undeclared = (traffic: string) => expect.stringMatching(`^undeclared-access: .*${traffic}`);
  const without = (kind: string, name: string) =>
    editing(
      (path) => path.startsWith('east/namespaces/'),
      (object) => (object.kind === kind && object.metadata.name === name ? null : undefined),
    );

  test('the pod port at the caller', () => {
    expect(caught(onPolicy(WEB, ({ egress }) => (egress[0].ports[0].port = 8080)))).toEqual([
      blocked(`shop/web send TCP/80 to cidr:${services}`),
      undeclared(`shop/web send TCP/8080 to cidr:${services}`),
    ]);
  });

  test('the Service port at the callee', () => {
    expect(caught(onPolicy(PAY, ({ ingress }) => (ruleWith(ingress, 'ipBlock').ports[0].port = 80)))).toEqual([
      blocked(`shop/pay accept TCP/8080 from cidr:${source}`),
      undeclared(`shop/pay accept TCP/80 from cidr:${source}`),
    ]);
  });

  test('another range than the one that calls come from, such as the pod range under Globalnet', () => {
    const wrong = isGlobalnet ? '10.244.0.0/16' : '10.102.0.0/16';
    expect(caught(onPolicy(PAY, ({ ingress }) => (ruleWith(ingress, 'ipBlock').from[0].ipBlock.cidr = wrong)))).toEqual(
      [blocked(`from cidr:${source}`), undeclared(`from cidr:${wrong}`)],
    );
  });

  test('a missing half', () => {
    expect(caught(onPolicy(WEB, (spec) => delete spec.egress))).toEqual([blocked('shop/web send TCP/80')]);
    const local = (rule: Json) => !rule.from[0].ipBlock;
    expect(caught(onPolicy(PAY, (spec) => (spec.ingress = spec.ingress.filter(local))))).toEqual([
      blocked('shop/pay accept TCP/8080'),
    ]);
  });

  test('a rule that is needed, given to the whole namespace', () => {
    expect(caught(onPolicy(WEB, (spec) => (spec.podSelector = {})))).toEqual([
      undeclared(`send TCP/80 to cidr:${services}`),
    ]);
  });

  test('a missing export', () => {
    expect(caught(without('ServiceExport', 'pay'))).toEqual([blocked('export no Service of east/shop/pay')]);
    expect(caught(without('ServiceExport', 'db-headless'))).toEqual([
      blocked('export no headless Service of east/shop/db'),
    ]);
  });

  test("a Service on another port than the caller's rule", () => {
    const moved = editing(
      (path) => path.endsWith('east/namespaces/shop/pay.app.yaml'),
      ({ kind, spec }) => kind === 'Service' && (spec.ports[0].port = 81),
    );
    expect(caught(moved)).toEqual([blocked('no address and port that lead to TCP/8080 of east/shop/pay')]);
  });

  test('a member with another broker, or other ranges', () => {
    const onValues = (change: (values: Json) => unknown) =>
      editing(
        (path) => path.startsWith('west/platform/'),
        ({ spec }) => spec?.values?.submariner && change(spec.values),
      );
    expect(caught(onValues(({ broker }) => (broker.namespace = 'other')))).toEqual([
      blocked('do not join "west" and "east"'),
    ]);
    const key = isGlobalnet ? 'globalCidr' : 'clusterCidr';
    expect(caught(onValues(({ submariner }) => (submariner[key] = '100.64.0.0/16')))).toEqual([
      blocked('other addresses than the mesh does'),
    ]);
  });
});

test('in random fleets every declared call arrives, and each other one that does is named in a warning', () => {
  const NAMES = ['east', 'north', 'west'];
  const randomApp = fc.record({
    clusters: fc.subarray(NAMES, { minLength: 1, maxLength: 2 }),
    port: fc.constantFrom(80, 81, 8080),
    targetPort: fc.constantFrom(8080, 9000),
    isStateful: fc.boolean(),
    isOpen: fc.constantFrom(false, false, false, true),
  });
  const randomCalls = fc.uniqueArray(fc.tuple(fc.nat(3), fc.nat(3)), { minLength: 1, maxLength: 4, selector: String });
  let undeclared = 0;
  fc.assert(
    fc.property(
      fc.boolean(),
      fc.array(randomApp, { minLength: 4, maxLength: 4 }),
      randomCalls,
      (isGlobalnet, drawn, calls) => {
        const { clusters, include } = clusterSet({ isGlobalnet, names: NAMES });
        const [closed, open] = [
          namespace({ name: 'shop', clusters }),
          namespace({ name: 'out', clusters, defaultDeny: { ingress: true, egress: false } }),
        ];
        const apps = drawn.map(({ port, targetPort, isStateful, isOpen, ...rest }, at) =>
          app({
            ...SHARED,
            ...rest,
            name: `app${at}`,
            namespace: isOpen ? open : closed,
            kind: isStateful ? 'StatefulSet' : 'Deployment',
            ports: { main: { port, targetPort } },
          }),
        );
        const flows = calls.map(([from, to]) => allow({ from: apps[from], to: apps[to] }));
        const root = fleet({ name: 'test', include: [include, closed, open, apps, flows] });
        const { output, diagnostics } = compiled(root);
        expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);

        const tree = new Output(output?.tree ?? new Map(), []);
        const arriving = callsIn(Object.fromEntries(NAMES.map((name) => [name, tree.objects(name)])));
        const nameOf = (cluster: string, at: number) => `${cluster}/${drawn[at].isOpen ? 'out' : 'shop'}/app${at}`;
        const declared = calls.flatMap(([from, to]) =>
          drawn[from].clusters.flatMap((here) =>
            drawn[to].clusters.flatMap((there) =>
              here === there ? [] : [`${nameOf(here, from)} -> ${nameOf(there, to)} ${drawn[to].targetPort}`],
            ),
          ),
        );
        expect(arriving).toEqual(expect.arrayContaining(declared));

        const warnings = diagnostics.flatMap(({ message }) => {
          const [, callees, callers] = /rule at (.*?) admits every pod .*?undeclared: (.*?)\.( |$)/.exec(message) ?? [];
          return callees ? [{ callees, callers }] : [];
        });
        const others = arriving.filter((call) => !declared.includes(call)).map((call) => call.split(' '));
        for (const [from, , to] of others)
          expect(warnings.some(({ callees, callers }) => callees.includes(to) && callers.includes(from))).toBe(true);
        for (const { callees, callers } of warnings) {
          for (const caller of callers.match(/\w+\/\w+\/app\d/g) ?? [])
            expect(others.some(([from, , to]) => from === caller && callees.includes(to))).toBe(true);
        }
        undeclared += others.length;
      },
    ),
    runs(40),
  );
  expect(undeclared).toBeGreaterThan(10);
});
