import { expect, test } from '@jest/globals';
import { printedFor } from './support/snippet.js';

test('a clash marks both values', () => {
  const source = `cluster({ name: 'lab', kubernetes: '1.34.3',
  podCidr: '10.0.0.0/8',
  serviceCidr: '10.96.0.0/12' })`;
  expect(printedFor({ source }).split('\n').slice(1, 7)).toEqual([
    '  --> index.ts:3:3',
    " 3 |   serviceCidr: '10.96.0.0/12' })",
    '   |   ^^^^^^^^^^^',
    '  --> index.ts:2:3',
    " 2 |   podCidr: '10.0.0.0/8',",
    '   |   ------- also involved',
  ]);
});

test('a clash between two turns of a loop marks their line once', () => {
  const printed = printedFor({ source: `for (const name of ['lyon', 'lyon']) site({ name })` });
  expect(printed.match(/^error\[.*\]|-->.*/gm)).toEqual(['error[duplicate-name]', '--> index.ts:1:45']);
});

test('a value that an override sets is marked in the override', () => {
  const source = `app({ name: 'web', namespace: shop, image, resources: { requests: { cpu: 1 }, limits: { cpu: 2 } },
  overrides: [{ clusters: ['west'], reason: 'Busy', resources: { requests: { cpu: 4 } } }] })`;
  expect(printedFor({ source }).match(/-->.*/g)).toEqual(['--> index.ts:2:78', '--> index.ts:1:89']);
});
