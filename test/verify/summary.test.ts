import { describe, expect, test } from '@jest/globals';
import { allow, app, cilium, cluster, fleet, namespace, type FleetProps } from 'sitewright';
import { image, plain } from '../support/fleet.js';
import { compiled, readBack } from './support.js';

const tools = namespace({ name: 'tools', clusters: [plain] });
const lineFor = (...include: FleetProps['include']) => readBack(fleet({ name: 'test', include })).verified;
const withLimits = (limits: string) =>
  `Verified: the manifests allow 0 declared flows and DNS, and nothing else (${limits}).`;

describe('the last line', () => {
  test('counts pairs of peers, however many declarations and ports join them', () => {
    const [web, db] = ['web', 'db'].map((name) => app({ name, namespace: tools, image }));
    const flows = [1, 2].map((port) => allow({ from: web, to: db, ports: [port] }));
    expect(lineFor(web, db, flows)).toBe('Verified: the manifests allow 1 declared flow and DNS, and nothing else.');
    expect(lineFor(web, db, allow({ from: tools, to: tools, ports: [1] }))).toContain('allow 2 declared flows');
  });

  test('names the open namespaces, and the direction if only one is open', () => {
    const lobby = namespace({ name: 'lobby', clusters: [plain], defaultDeny: false });
    const jobs = namespace({ name: 'jobs', clusters: [plain], defaultDeny: { egress: false } });
    expect(lineFor(tools, lobby, jobs)).toBe(withLimits('open by declaration: jobs (egress), lobby'));
  });

  test('counts the charts, and the apps whose labels are taken on trust', () => {
    const helm = { repository: 'https://charts.example.org', chart: 'db', version: '1.0.0' };
    const db = app({ name: 'db', namespace: tools, selector: { app: 'db' }, helm });
    const old = app({ name: 'old', namespace: tools, selector: { app: 'old' } });
    expect(lineFor(old)).toBe(withLimits('labels assumed for 1 app'));
    expect(lineFor(db, old)).toBe(withLimits('1 chart not rendered; labels assumed for 2 apps'));
  });

  test.each([{ policyAuditMode: true }, { policyEnforcementMode: 'always' }])('says where %j is set', (values) => {
    const cni = cilium({ version: '1.19.6', kubeProxyReplacement: false, values });
    const lab = cluster({ name: 'lab', kubernetes: '1.34.3', podCidr: '10.9.0.0/16', cni });
    const { diagnostics, output } = compiled(fleet({ name: 'test', include: [lab] }));
    expect(diagnostics).toMatchObject([{ code: 'altered-enforcement' }]);
    expect(output?.verified).toBe(withLimits('enforcement altered in lab'));
  });
});

test('verification does not run after an earlier error', () => {
  const root = fleet({ name: 'test', include: [allow({ from: tools, to: 'nowhere', ports: [1] })] });
  const { diagnostics } = compiled(root, () => {
    throw new Error('The tree was read back.');
  });
  expect(diagnostics).toHaveLength(1);
});

test('text that looks like a Helm template is only text in a generated workload', () => {
  expect(lineFor(app({ name: 'web', namespace: tools, image, env: { A: '{{ .Values.a }}' } }))).toContain('Verified');
});
