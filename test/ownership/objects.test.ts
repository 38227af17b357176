import { expect, test } from '@jest/globals';
import { app, cluster, domain, environment, fleet, namespace, owner, type NamespaceProps } from 'sitewright';
import { compile } from '../../src/compile.js';
import { build, outputOf, TODAY, type Json, type Output } from '../support/compile.js';
import { east, image, mesh, plain, west } from '../support/fleet.js';

const groups = { admin: 'leads', edit: ['devs', 'ci'], view: ['audit', 'devs'] };
const payments = owner({ name: 'payments', groups, reviewers: ['a@example.org', '@acme/payments'] });
const books = (props: Partial<NamespaceProps> = {}) =>
  namespace({ name: 'books', clusters: [plain], owner: payments, ...props });

function bindingsIn(output: Output, where: string = 'plain'): string[] {
  return output
    .objects(where, 'RoleBinding')
    .map(({ metadata, roleRef, subjects }) =>
      [metadata.namespace, metadata.name, roleRef.name, ...subjects.map(({ name }: Json) => name)].join(' '),
    );
}

test.each([
  [undefined, ['admin admin leads', 'edit edit ci devs', 'view view audit devs']],
  ['edit', ['edit edit ci devs leads', 'view view audit devs']],
  ['view', ['view view audit ci devs leads']],
  ['none', []],
] as const)('binds the groups under access %s', (access, expected) => {
  expect(bindingsIn(build(books({ access })))).toEqual(expected.map((each) => `books sitewright-owner-${each}`));
});

test('keeps the name of a group as text', () => {
  const names = ['0o17', '123', 'CN=Ops, O="Acme" #1', 'null', 'on', '{a}: b'];
  const output = build(books({ owner: owner({ name: 'odd', groups: { view: names } }) }));
  expect(output.objects('plain', 'RoleBinding')[0].subjects.map(({ name }: Json) => name)).toEqual(names);
});

test('merges an override into the quota of one environment, and labels no pod', () => {
  const [dev, qa] = ['dev', 'qa'].map((name) => environment({ name, class: 'non-production' }));
  const money = domain({ name: 'money', owner: payments, environments: [dev.in(plain), qa.in(plain)] });
  const home = namespace({
    name: 'books',
    domain: money,
    quota: { requests: { cpu: 2, storage: '1Ti' }, pods: 9, counts: { secrets: 5, 'services.nodeports': 0 } },
    limitRange: { defaultRequests: { cpu: '100m' } },
    overrides: [{ environments: [qa], quota: { requests: { cpu: 8 } }, access: 'none' }],
  });
  const output = build(app({ name: 'web', namespace: home, image }));
  const rest = { 'requests.storage': '1Ti', pods: '9', 'count/secrets': '5', 'services.nodeports': '0' };
  expect(output.objects('plain', 'ResourceQuota').map(({ spec }) => spec.hard)).toEqual([
    { 'requests.cpu': '2', ...rest },
    { 'requests.cpu': '8', ...rest },
  ]);
  expect(bindingsIn(output).filter((each) => each.startsWith('books-qa'))).toEqual([]);
  expect(output.find('plain', 'Namespace', 'books-qa').metadata.labels).toMatchObject({
    'sitewright.dev/owner': 'payments',
    'sitewright.dev/domain': 'money',
    'sitewright.dev/environment': 'qa',
  });
  expect(output.find('plain', 'Kustomization', 'flux-system/ns-books-qa').metadata.labels).toEqual({
    'sitewright.dev/owner': 'payments',
  });
  expect(output.text('plain/namespaces/books-qa/web.app.yaml')).not.toContain('sitewright.dev/');
});

test('puts nothing in a cluster that a namespace only visits', () => {
  const home = books({ clusters: [east], quota: { pods: 9 }, limitRange: { max: { cpu: 1 } } });
  const ledger = app({ name: 'ledger', namespace: home, image, ports: { http: 8080 }, share: 'balanced' });
  const other = namespace({ name: 'other', clusters: [west] });
  const output = build(mesh, ledger, app({ name: 'web', namespace: other, image, calls: [ledger] }));
  expect(output.documents('west/namespaces/books/namespace.yaml').map(({ kind }) => kind)).toContain('Namespace');
  expect(JSON.stringify(output.objects('west'))).not.toMatch(/sitewright\.dev\/owner|ResourceQuota|LimitRange|-owner-/);
  expect(output.text('CODEOWNERS.fragment')).not.toContain('west');
});

test('records the owner of a namespace that it does not create, and nothing without owners', () => {
  const factsOf = (props: Partial<NamespaceProps>) =>
    compile(fleet({ name: 'test', include: [books(props)] }), { today: TODAY, expiry: 'error' }).output?.facts;
  expect(factsOf({ create: false })).toContain('plain owner/books "payments"\n');
  expect(factsOf({ owner: undefined })).not.toContain('owner');
});

const rulesIn = (output: Output) => output.text('CODEOWNERS.fragment').match(/^\/.*/gm);

test('lists a cluster before its namespaces, and no owner without reviewers', () => {
  const lab = cluster({ name: 'lab', kubernetes: '1.34.3', owner: owner({ name: 'ops', reviewers: '@acme/ops' }) });
  const quiet = namespace({ name: 'quiet', clusters: [lab], owner: owner({ name: 'quiet' }) });
  expect(rulesIn(build(books({ clusters: [lab] }), quiet))).toEqual([
    '/dist/lab/ @acme/ops',
    '/dist/lab/flux/ns-books.yaml @acme/payments a@example.org',
    '/dist/lab/namespaces/books/ @acme/payments a@example.org',
  ]);
  expect(build(books({ owner: owner({ name: 'quiet' }) })).files.has('CODEOWNERS.fragment')).toBe(false);
});

test.each([
  ['.', '/plain'],
  ['./ops//out/', '/ops/out/plain'],
  ['my fleet', '/my\\ fleet/plain'],
  ['#1/[a]*', '/?1/?a??/plain'],
])('starts the rules for the path %j with %s', (path, start) => {
  const [first] = rulesIn(outputOf(fleet({ name: 'test', include: [books()], flux: { path } })))!;
  expect(first).toBe(`${start}/flux/ns-books.yaml @acme/payments a@example.org`);
});
