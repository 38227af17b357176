import fs from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { BIN, PRELUDE, Project } from './project.js';

/** Enough files for the second thread. WIDE adds a policy that no flow declares, and TAG changes one image. */
const SOURCE = `import { ApiObject } from 'cdk8s';
${PRELUDE}
const wide = (scope) => new ApiObject(scope, 'wide', {
  apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', spec: { podSelector: {}, ingress: [{}] },
});
const apps = Array.from({ length: 1000 }, (_, index) => app({
  name: 'app-' + index, namespace: shop, image: 'registry.example/web:' + (index === 7 && process.env.TAG || '1.0.0'),
  ...(index === 0 && process.env.WIDE && { constructs: wide }),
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
    expect(synth({}).stderr).toMatch(/1,00\d files written/);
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
