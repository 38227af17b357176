import { expect, test } from '@jest/globals';
import { ruleCases } from './support/cases.js';
import { control, machine, nodes, pool, workers } from './support/pools.js';
import { compileSnippet, printedFor } from './support/snippet.js';
import { lab } from './support/sources.js';

const codesOf = (source: string) => compileSnippet({ source }).diagnostics.map(({ code }) => code);

const PRODUCTION = `class: 'production'`;
const CONTROL = `role: 'control-plane'`;
const second = (props = PRODUCTION) => `const second = cluster({ name: 'second', kubernetes: '1.34.3', ${props} })\n`;
const production = (props: string) => second() + lab(`${PRODUCTION},\n${props}`);
const running = (clusters: string, kind = 'production') => `const live = environment({ name: 'live', class: '${kind}' })
const sales = domain({ name: 'sales', owner: owner({ name: 'team' }), environments: [live.in(${clusters})] })\n`;

ruleCases('invalid-prop', [
  [second() + lab(`class: '«prod→production»'`), 'Did you mean "production"?', 'class'],
  [lab(`hold: «true→'Certified on 1.34'»`), 'Say why', 'hold'],
]);

ruleCases('too-few-control-planes', [
  [production(nodes(control('«1→3»'), workers(5))), 'is a production cluster, but has 1 control plane,', 'nodes'],
  [production(nodes(control('«2→3»'), workers(5))), 'but has 2 control planes', 'nodes'],
  [production(nodes(control(2), machine(1, `«→${CONTROL}»`), workers(5))), 'Give it 3 control planes', 'nodes'],
  [
    lab(`class: '«→non-»production', ${nodes(control(1), workers(5))}`) + second(`«${PRODUCTION}→»`),
    "set class: 'non-production'",
    'nodes',
  ],
  [
    lab(nodes(control(1), workers(5))) + running('east, «lab→west»'),
    '"lab" runs a production environment, but has 1 control plane',
    'nodes',
  ],
  [
    production(`${nodes(control(1), workers(5))}«→, waive: { 'too-few-control-planes': 'An edge site' }»`),
    'its API survives no failure',
    'nodes',
  ],
]);

test.each([
  ['no nodes', ''],
  ['only workers', nodes(workers(5))],
  ['control planes in two pools', nodes(control(2), pool('more', 1, CONTROL), workers(5))],
  ['three control planes that run apps', nodes(control(3, 'schedulable: true'))],
])('a production cluster may have %s', (_, props) => {
  expect(printedFor({ source: production(props) })).toBe('');
});

test.each([
  ['the count of workers', [control(2), workers(-1)], ['invalid-prop', 'too-few-control-planes']],
  ['the count of control planes', [control(2), pool('more', 0, CONTROL), workers(5)], ['invalid-prop']],
  ['a role', [control(2), machine(1, `role: 'master'`), workers(5)], ['invalid-prop']],
])('control planes are counted unless a mistake may have changed their number: %s', (_, listed, codes) => {
  expect(codesOf(production(nodes(...listed))).sort()).toEqual(codes);
});

const withKubeadm = (props: string, members: number) =>
  lab(`apiEndpoint: 'lab-api:6443', podCidr: '10.9.0.0/16', serviceCidr: '10.109.0.0/16', ${props},
  controlPlane: kubeadm(${members > 1 ? `{ loadBalancer: { address: '172.16.9.100' } }` : ''}),
  ${nodes(...Array.from({ length: members }, (_, index) => machine(index + 1, CONTROL)), workers(5))}`);
const WAIVED = `${PRODUCTION}, waive: { 'too-few-control-planes': 'An edge site' }`;

test.each([
  ['site: paris', 1, ['single-control-plane']],
  [`class: 'non-production'`, 1, []],
  [`class: 'sandbox', owner: 'team', expires: '2099-01-01'`, 1, []],
  [`class: 'non-production'`, 2, ['even-control-planes']],
  [`class: 'prod'`, 1, ['invalid-prop']],
  [PRODUCTION, 1, ['too-few-control-planes']],
  [PRODUCTION, 2, ['too-few-control-planes']],
  [PRODUCTION, 3, []],
  [WAIVED, 1, []],
  [WAIVED, 2, ['even-control-planes']],
])('with kubeadm(), %s and %i control planes give %j', (props, members, codes) => {
  expect(codesOf(withKubeadm(props, members) + running('east, west'))).toEqual(codes);
});

ruleCases('single-production-cluster', [
  [lab(PRODUCTION) + second(`class: '«non-→»production'`), 'All of production is on one cluster, "lab".', 'class'],
  [lab() + running('lab«→, east»'), 'Split production over two clusters', 'name'],
  [lab(PRODUCTION) + running('«lab→east»'), 'on one cluster', 'class'],
  [lab(`${PRODUCTION}«→, waive: { 'single-production-cluster': 'A start' }»`), 'by domain or by site', 'class'],
]);

test('all of production on one cluster is only a warning, and a fleet without production draws none', () => {
  expect(compileSnippet({ source: lab(PRODUCTION) }).diagnostics).toMatchObject([{ severity: 'warning' }]);
  expect(codesOf(lab(`class: 'non-production'`) + running('lab', 'non-production'))).toEqual([]);
});

test('a misspelt second cluster does not make the first the only one', () => {
  expect(codesOf(lab(PRODUCTION) + running(`lab, 'eats'`))).toEqual(['unknown-name']);
});
