import fs from 'node:fs';
import { expect, test } from '@jest/globals';
import { projectWith } from '../cli/project.js';

test('taking Submariner out orphans its namespaces, which is a warning and no risk', () => {
  const project = projectWith(`import { cluster, fleet, site, submariner } from 'sitewright';
const lab = cluster({ name: 'lab', site: site({ name: 'paris' }), kubernetes: '1.34.3', apiEndpoint: '192.0.2.1:6443',
  podCidr: '10.1.0.0/16', serviceCidr: '10.101.0.0/16' });
const mesh = submariner({ name: 'bridge', broker: lab, members: [lab] });
export default fleet({ name: 'demo', include: [lab, mesh] });`);
  expect(project.json('synth').status).toBe(0);
  project.write(
    'sites/index.ts',
    fs.readFileSync(project.path('sites/index.ts'), 'utf8').replace('lab, mesh]', 'lab]'),
  );
  const { status, diagnostics } = project.json('synth');
  expect([status, ...new Set(diagnostics.map(({ code }) => code))]).toEqual([0, 'platform-orphaned']);
});
