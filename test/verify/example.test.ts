import fs from 'node:fs';
import { expect, test } from '@jest/globals';
import { projectWith } from '../cli/project.js';
import example from '../support/example-fleet.js';
import { readBack } from './support.js';

const FLOWS = [
  ...['bordeaux', 'toulouse'].flatMap((x) => [
    `${x}/shop/frontend toulouse/shop/payment TCP/50051`,
    `${x}/shop/frontend cidr:203.0.113.0/24 UDP/514`,
    `entity:world ${x}/shop/frontend TCP/8080`,
    `${x}/monitoring/prometheus ${x}/shop/frontend TCP/9090`,
    `${x}/monitoring/prometheus entity:kube-apiserver TCP/6443`,
  ]),
  'toulouse/shop/payment fqdn:api.bank.example TCP/443',
  'toulouse/monitoring/prometheus toulouse/shop/payment TCP/9090',
].sort();

const VERIFIED =
  'Verified: the manifests allow 12 declared flows and DNS, and nothing else (labels assumed for 1 app).';

function linesOf(flows: readonly { from: string; to: string; ports: readonly string[] }[]): string[] {
  return flows.map(({ from, to, ports }) => `${from} ${to} ${ports.join()}`).sort();
}

test('the example reads back as exactly its 12 flows', () => {
  const { flows, unevaluated, verified } = readBack(example);
  expect(FLOWS).toHaveLength(12);
  expect({ flows: linesOf(flows), unevaluated, verified }).toEqual({
    flows: FLOWS,
    unevaluated: [],
    verified: VERIFIED,
  });
});

test('so it does through synth and flows', () => {
  const project = projectWith(fs.readFileSync(new URL('../support/example-fleet.ts', import.meta.url), 'utf8'));
  const { status, stderr } = project.run('synth');
  expect([status, stderr.split('\n').slice(1)]).toEqual([0, [VERIFIED, '']]);
  const { flows, unevaluated } = JSON.parse(project.run('flows', '--format', 'json').stdout);
  expect({ flows: linesOf(flows), unevaluated }).toEqual({ flows: FLOWS, unevaluated: [] });
});
