import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { loadAll } from 'js-yaml';
import { compareFleets } from '../../../src/analysis/diff/compare.js';
import { explain } from '../../../src/analysis/explain/explain.js';
import { Enforcement } from '../../../src/analysis/flows/enforcement.js';
import { isPod, Listing } from '../../../src/analysis/flows/listing.js';
import { Universe } from '../../../src/analysis/peers/universe.js';
import { Access } from '../../../src/analysis/sets/access.js';
import { runs } from '../../properties/runs.js';
import type { Json } from '../../support/compile.js';
import { deployment, service } from '../manifests.js';
import { fleetOf, listingOf } from '../support.js';
import { BROKER, operator, policy, rangesOf, serviceExport, settingsOf } from './manifests.js';
import { callsIn, PORTS, type Clusters } from './oracle.js';

const APPS = ['web', 'pay', 'db'];
const NAMES = ['a', 'b', 'c'];

const port = fc.constantFrom(...PORTS);
const app = fc.constantFrom(...APPS);

function randomCluster(index: number, isGlobalnet: boolean): fc.Arbitrary<Json[]> {
  const seen = [1, 2, 3].flatMap((each) => Object.values(rangesOf(each, isGlobalnet)));
  const halves = seen.flatMap((range) => ['.0.0/17', '.128.0/17'].map((end) => range.replace('.0.0/16', end)));
  const peer = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...seen).map((cidr) => ({ ipBlock: { cidr } })) },
    fc.constantFrom(...halves, '10.0.0.0/8', '10.244.0.0/16').map((cidr) => ({ ipBlock: { cidr } })),
    fc.constantFrom(...seen, ...halves).map((hole) => ({ ipBlock: { cidr: '0.0.0.0/0', except: [hole] } })),
    fc.constant({ namespaceSelector: {} }),
  );
  const ports = fc.array(
    fc.oneof(
      port.map((each) => ({ port: each })),
      fc.constantFrom({ port: 80, endPort: 81 }, { port: 'main' }),
    ),
    { maxLength: 2 },
  );
  const policies = fc.array(
    fc.record({ app: fc.option(app), isEgress: fc.boolean(), peers: fc.array(peer, { maxLength: 3 }), ports }),
    { maxLength: 6 },
  );
  const services = fc.array(
    fc.record({
      app,
      port,
      targetPort: fc.oneof(port, fc.constant('main')),
      more: fc.constantFrom({}, {}, { clusterIP: 'None' }, { type: 'NodePort' }),
      isExported: fc.boolean(),
    }),
    { maxLength: 4, minLength: 1 },
  );
  const server = fc.constantFrom(...Array<string>(7).fill(BROKER.server), '192.0.2.9:6443');
  return fc.record({ policies, services, server, listens: port }).map((drawn) => [
    operator(settingsOf(index, isGlobalnet), { ...BROKER, server: drawn.server }),
    ...APPS.map((name) => deployment(`shop/${name}`, { ports: [{ name: 'main', containerPort: drawn.listens }] })),
    ...drawn.services.flatMap((each, at) => [
      service(`shop/s${at}`, {
        selector: { app: each.app },
        ports: [{ port: each.port, targetPort: each.targetPort }],
        ...each.more,
      }),
      ...(each.isExported ? [serviceExport(`shop/s${at}`)] : []),
    ]),
    ...drawn.policies.map((each, at) =>
      policy(`shop/p${at}`, {
        podSelector: each.app ? { matchLabels: { app: each.app } } : {},
        ...(each.isEgress
          ? { policyTypes: ['Egress'], egress: [{ to: each.peers, ports: each.ports }] }
          : { policyTypes: ['Ingress'], ingress: [{ from: each.peers, ports: each.ports }] }),
      }),
    ),
  ]);
}

const randomSet: fc.Arbitrary<Clusters> = fc
  .boolean()
  .chain((isGlobalnet) =>
    fc.record(Object.fromEntries(NAMES.map((name, at) => [name, randomCluster(at + 1, isGlobalnet)]))),
  );

function callsOf(listing: Listing): string[] {
  return [...listing.flows()]
    .flatMap(({ from, to, access }) =>
      isPod(from) && isPod(to) && from.cluster !== to.cluster && [from, to].every(({ zone }) => zone === 'workload')
        ? PORTS.filter((each) => access.overlaps(Access.port(each, 'TCP'))).map(
            (each) => `${from.name} -> ${to.name} ${each}`,
          )
        : [],
    )
    .sort();
}

test('flows lists the calls whose packets arrive', () => {
  let count = 0;
  fc.assert(
    fc.property(randomSet, (clusters) => {
      const expected = callsIn(clusters);
      count += expected.length;
      expect(callsOf(listingOf(clusters))).toEqual(expected);
    }),
    runs(80),
  );
  expect(count).toBeGreaterThan(1000);
});

test('diff lists the calls that only one side has', () => {
  fc.assert(
    fc.property(randomSet, randomSet, (base, head) => {
      const [before, after] = [callsIn(base), callsIn(head)];
      const { universe, opened, closed } = compareFleets(fleetOf(base), fleetOf(head), []);
      expect(callsOf(new Listing(universe, opened.flows))).toEqual(after.filter((each) => !before.includes(each)));
      expect(callsOf(new Listing(universe, closed.flows))).toEqual(before.filter((each) => !after.includes(each)));
    }),
    runs(20),
  );
});

test('explain agrees with the packets, and its remedy makes them arrive', () => {
  let mended = 0;
  fc.assert(
    fc.property(randomSet, app, app, port, (clusters, caller, callee, asked) => {
      const ends = [`a/shop/${caller}`, `b/shop/${callee}`] as const;
      const call = `${ends.join(' -> ')} ${asked}`;
      const universe = new Universe([fleetOf(clusters)]);
      const { access, remedy } = explain(new Enforcement(universe, universe.population(0)), ends, `${asked}`);
      expect(!access.isEmpty).toBe(callsIn(clusters).includes(call));
      if (!remedy?.code) return;
      const objects: Json[] = loadAll(remedy.code.text);
      const ofCaller = objects.filter(({ spec }) => spec?.egress);
      const ofCallee = objects.filter(({ spec }) => !spec?.egress);
      expect(callsIn({ a: [...clusters.a, ...ofCaller], b: [...clusters.b, ...ofCallee] })).toContain(call);
      mended++;
    }),
    runs(120),
  );
  expect(mended).toBeGreaterThan(10);
});
