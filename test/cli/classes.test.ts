import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import type { Json } from '../support/compile.js';
import { placesOf, projectWith, ROOT, STACK_FRAME } from './project.js';

const blockOf = (page: string, language: string) =>
  fs
    .readFileSync(join(ROOT, 'docs', page), 'utf8')
    .split(`\`\`\`${language}\n`)[1]
    .split('```')[0];

const SOURCE = blockOf('classes.md', 'ts');

test("the manual's fleet gives the totals that the manual shows", () => {
  const { status, stdout, stderr } = projectWith(SOURCE).run('plan', 'capacity');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout.slice(stdout.indexOf('Fleet\n'))).toBe(blockOf('capacity.md', 'text'));
});

test('plan upgrade lists the held cluster and the waves first, and pauses between the waves', () => {
  const { status, stdout, stderr } = projectWith(SOURCE).run('plan', 'upgrade', '--to', '1.35');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout.split('\n').filter((line) => /^(Wave|==|Pause|legacy)|Billing/.test(line))).toEqual([
    'legacy is held at Kubernetes 1.32.9, and left out until its hold is removed.',
    '  Why: Billing is certified on 1.32 only',
    'Wave 1, sandbox, steps 1 to 4: play.',
    'Wave 2, non-production, steps 5 to 9: test.',
    'Wave 3, production, steps 10 to 14: prod.',
    '== Wave 1 of 3: sandbox ==',
    'Pause before wave 2.',
    '== Wave 2 of 3: non-production ==',
    'Pause before wave 3.',
    '== Wave 3 of 3: production ==',
  ]);
});

test('its JSON has the waves, the pools and the pinned apps, and takes a host of production for production', () => {
  const source = `import { app, cluster, domain, environment, fleet, namespace, nodePool, owner } from 'sitewright';
const [kubernetes, image] = ['1.34.3', 'registry.example/web:1.0.0'];
const live = cluster({ name: 'live', kubernetes, nodes: [nodePool({ name: 'big', count: 9, cpu: 8, memory: '32Gi' })] });
const old = cluster({ name: 'old', kubernetes: '1.32.9', hold: 'Certified' });
const prod = environment({ name: 'prod', class: 'production' });
const cart = namespace({ name: 'cart', domain: domain({ name: 'sales', owner: owner({ name: 'team' }), environments: [prod.in(live)] }) });
export default fleet({ name: 'demo', include: [
  cluster({ name: 'other', kubernetes }),
  app({ name: 'web', namespace: cart, image }),
  app({ name: 'ledger', namespace: cart, image, pinned: [{ environment: prod, clusters: [old], reason: 'Old API' }] }),
] });`;
  const { waves, held, steps, diagnostics } = JSON.parse(
    projectWith(source).json('plan', 'upgrade', '--to', '1.35').stdout,
  );
  expect(diagnostics).toEqual([]);
  expect(held).toEqual([{ name: 'old', kubernetes: '1.32.9', reason: 'Certified', pinnedApps: ['cart-prod/ledger'] }]);
  expect(waves).toMatchObject([
    { name: 'unclassified', clusters: ['other'], firstStep: 1, lastStep: 4 },
    { name: 'production', clusters: ['live'], firstStep: 5, lastStep: 8, pause: [] },
  ]);
  expect(steps.filter(({ pool }: Json) => pool)).toMatchObject([
    { cluster: 'live', wave: 'production', node: null, pool: { name: 'big', count: 9 } },
  ]);
});

test('one run reports every mistake at its line, and a design that breaks a rule still gets its figures', () => {
  const broken = SOURCE.replace('control(3), workers(150)', 'control(2), workers(5000)').replace(
    `, expires: '2099-03-31'`,
    '',
  );
  const { status, stdout, stderr, diagnostics } = projectWith(broken).json('plan', 'capacity');
  expect(placesOf(diagnostics).sort()).toEqual([
    'over-node-limit sites/index.ts:8:14',
    'too-few-control-planes sites/index.ts:8:14',
    'unaccounted-sandbox sites/index.ts:13:14',
  ]);
  expect([status, JSON.parse(stdout).totals.production.workers]).toEqual([1, 5004]);
  expect(stderr).not.toMatch(STACK_FRAME);
});
