import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { describe, expect, test } from '@jest/globals';
import { BIN, PRELUDE, Project } from './project.js';

/**
 * Enough apps for the second thread. WIDE adds a policy that no flow declares, WAIVE accepts it, ROOT breaks a check of
 * the objects, and TAG changes one image. SLOW waits until progress is shown.
 */
const SOURCE = `import { ApiObject } from 'cdk8s';
${PRELUDE}
if (process.env.SLOW) await new Promise((done) => setTimeout(done, 1500));
const wide = (scope) => new ApiObject(scope, 'wide', {
  apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', spec: { podSelector: {}, ingress: [{}] },
});
const apps = Array.from({ length: 1000 }, (_, index) => app({
  name: 'app-' + index, namespace: shop, image: 'registry.example/web:' + (index === 7 && process.env.TAG || '1.0.0'),
  ...(index === 0 && process.env.WIDE && { constructs: wide }),
  ...(index === 0 && process.env.WAIVE && { waive: { 'undeclared-access': 'A test' } }),
  ...(index === 0 && process.env.ROOT && { security: { runAsUser: 0 } }),
  ports: { http: 8080 }, calls: ['shop/app-' + (index + 1) % 1000],
}));
export default fleet({ name: 'large', include: apps });
`;

const CHANGED = 'paris/namespaces/shop/app-7.app.yaml';
const RECORDS = ['facts', 'files', 'format'];

function stamps(project: Project): Map<string, string> {
  const paths = fs.readdirSync(project.path('dist'), { recursive: true, encoding: 'utf8' });
  return new Map(
    paths.flatMap((path) => {
      const stats = fs.lstatSync(project.path(`dist/${path}`));
      return [[path, stats.isDirectory() ? '' : `${stats.ino} ${stats.mtimeMs}`]];
    }),
  );
}

describe('a tree that is staged during verification', () => {
  const project = new Project({ 'sites/index.ts': SOURCE });
  const synth = (env: NodeJS.ProcessEnv, ...args: string[]) => project.node([BIN, 'synth', ...args], env);

  test('leaves nothing, not even the folders, if verification fails', () => {
    expect(synth({ WIDE: '1' }, '--out', 'new/dist')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Nothing was published'),
    });
    expect(synth({}, '--check').status).toBe(1);
    expect(project.list()).toEqual(['sites']);
  });

  test('is published whole, and then up to date', () => {
    expect(synth({}).stderr).toMatch(/2,00\d files written/);
    expect(project.list('dist/.sitewright')).toEqual(RECORDS);
    expect(synth({}, '--check').stderr).toContain('is up to date');
  });

  test('leaves the old tree as it was if verification fails', () => {
    const before = stamps(project);
    expect(synth({ WIDE: '1', TAG: '2.0.0' }).status).toBe(1);
    expect(stamps(project)).toEqual(before);
  });

  test('replaces only the file that a change affects', () => {
    const before = stamps(project);
    expect(synth({ TAG: '2.0.0' }, '--check').stderr).toContain(`Changed: ${CHANGED}.`);
    expect(synth({ TAG: '2.0.0' }).stderr).toContain('1 file written');
    expect([...stamps(project)].filter(([path, stamp]) => before.get(path) !== stamp).map(([path]) => path)).toEqual([
      CHANGED,
    ]);
    expect(project.read(`dist/${CHANGED}`)).toContain('web:2.0.0');
  });

  test('is not written through a link', () => {
    fs.renameSync(project.path('dist/paris/namespaces'), project.path('moved'));
    fs.symlinkSync(project.path('moved'), project.path('dist/paris/namespaces'));
    expect(synth({}).stderr).toContain('unsafe-output-path');
    expect(project.read('moved/shop/app-7.app.yaml')).toContain('web:2.0.0');
    expect(project.list('dist/.sitewright')).toEqual(RECORDS);
  });
});

// On one core there is no second thread.
(availableParallelism() > 1 ? describe : describe.skip)('a tree that another thread verifies', () => {
  const project = new Project({ 'sites/index.ts': SOURCE, 'terminal.cjs': 'process.stderr.isTTY = true;' });
  const check = (env: NodeJS.ProcessEnv) =>
    project.node(['--require', './terminal.cjs', BIN, 'check'], {
      SLOW: '1',
      CI: '',
      TERM: 'xterm',
      NO_COLOR: '1',
      ...env,
    });

  test('is verified once if it is sound', () => {
    const { status, stderr } = check({});
    expect(status).toBe(0);
    expect(stderr).toContain('Verifying...');
    expect(stderr).not.toContain('Verifying again');
    expect(stderr).toContain('Verified: the manifests allow 1,000 declared flows and DNS, and nothing else.');
  });

  test('is verified again at a fault, to say where that is', () => {
    const { status, stderr } = check({ WIDE: '1' });
    expect(status).toBe(1);
    expect(stderr).toMatch(/Verifying again[^]*error\[undeclared-access\][^]*sites\/index\.ts:\d+/);
  });

  test('stays on the main thread if a waiver expects a finding', () => {
    const { status, stderr } = check({ WIDE: '1', WAIVE: '1' });
    expect(status).toBe(0);
    expect(stderr).not.toContain('Verifying again');
    expect(stderr).toContain('(1 finding waived)');
  });

  test('is still refused by a check that comes after it was handed over', () => {
    const { status, stderr } = check({ ROOT: '1' });
    expect(status).toBe(1);
    expect(stderr).toContain('error[pod-security-violation]');
    expect(stderr).not.toContain('Verified');
  });
});
