import { expect, test } from '@jest/globals';
import { GOOD, PRELUDE, Project } from '../cli/project.js';
import { formsOf } from './support/cases.js';

const INDEX = 'sites/index.ts';

const pair = (cart: string, tag: string) => `${PRELUDE}import { text } from 'sitewright';
const common = { namespace: shop, image: 'registry.example/web:1.0.0', ports: { grpc: 50051 } };
const cart = app({ name: 'cart', ...common, ${cart} });
const payment = app({ name: 'payment', ...common, calls: [cart],
  env: { URL: ${tag}\`grpc://\${cart.address()}\` } });
export default fleet({ name: 'demo', include: [cart, payment] });`;

// These rules are about whole files, so each pair of inputs goes through the command.
test.each<[string, Record<string, string>]>([
  ['invalid-tsconfig', { 'tsconfig.json': '{ "extends": "./«bsae→base».json" }', 'base.json': '{}' }],
  ['syntax-error', { [INDEX]: GOOD.replace(`'shop',`, `'shop'«→,»`) }],
  ['missing-module', { [INDEX]: `export { default } from './«shpo→shop».js';`, 'sites/shop.ts': GOOD }],
  ['missing-export', { [INDEX]: `import { «sit→site» as make } from 'sitewright';\nmake({ name: 'a' });\n${GOOD}` }],
  [
    'source-exception',
    {
      [INDEX]: `${GOOD}import fs from 'node:fs';
        fs.readFileSync(«'teams.json'→new URL('teams.json', import.meta.url)»);`,
      'sites/teams.json': '[]',
    },
  ],
  ['used-before-declared', { [INDEX]: pair(`calls: [«payment.port('grpc')→'shop/payment:grpc'»]`, 'text') }],
  ['address-as-string', { [INDEX]: pair('', '«→text»') }],
  ['no-fleet-exported', { [INDEX]: GOOD.replace('export default', 'export «const demo =→default»') }],
])('%s is reported, and its fix passes', (code, files) => {
  const { wrong, right } = formsOf({ source: '', files: { [INDEX]: GOOD, ...files } });
  expect(new Project(wrong.files).json('check')).toMatchObject({ status: 1, diagnostics: [{ code }] });
  expect(new Project(right.files).json('check')).toMatchObject({ status: 0, diagnostics: [] });
});

test('unreadable-fleet is reported until the file is named', () => {
  const project = new Project({ 'infra/fleet.ts': GOOD });
  expect(project.json('check')).toMatchObject({ status: 2, diagnostics: [{ code: 'unreadable-fleet' }] });
  expect(project.json('check', '--fleet', 'infra/fleet.ts')).toMatchObject({ status: 0, diagnostics: [] });
});
