import { expect, test } from '@jest/globals';
import { ruleCases } from './support/cases.js';
import { control, machine, nodes, workers } from './support/pools.js';
import { compileSnippet } from './support/snippet.js';
import { lab } from './support/sources.js';

// Each passing input lies exactly on its limit, and each failing one just beyond.

const codesOf = (source: string) => compileSnippet({ source }).diagnostics.map(({ code }) => code);

const blog = (props = '') =>
  `const blog = namespace({ name: 'blog', clusters: [lab], podSecurity: { enforce: 'privileged' },\n${props} })\n`;
const app = (name: string, props: string) => `app({ name: '${name}', namespace: blog, image, ${props} })\n`;
const DAEMON = app('agent', `kind: 'DaemonSet'`);

ruleCases('over-pods-per-node-limit', [
  [lab('maxPodsPerNode: «111→110»'), 'may run 111 pods, and Kubernetes is designed for 110.', 'maxPodsPerNode'],
]);

ruleCases('too-many-pods', [
  [
    lab(nodes(control(3), workers(3))) + blog() + app('web', 'replicas: «328→327»') + DAEMON,
    'number 331, but its 3 schedulable nodes can hold 330, at 110 a node. Add nodes, or run fewer replicas.',
    'nodes',
  ],
  [
    lab(`maxPodsPerNode: «109→110», ${nodes(workers(3))}`) + blog() + app('web', 'replicas: 330'),
    'raise maxPodsPerNode to at most 110',
    'nodes',
  ],
]);

ruleCases('over-node-limit', [
  [lab(nodes(workers('«5001→5000»'))), '"lab" has 5,001 nodes, and Kubernetes is designed for 5,000.', 'nodes'],
  [lab(nodes(control(3), machine(1), workers('«4997→4996»'))), 'use fewer, larger nodes', 'nodes'],
  [lab(`${nodes(workers(15000))}«→, waive: { 'over-node-limit': 'The provider tests it' }»`), '15,000 nodes', 'nodes'],
]);

test('the limits hold for each cluster, and not for the fleet', () => {
  const twin = `const twin = cluster({ name: 'twin', kubernetes: '1.34.3', nodes: [same] })\n`;
  const source = `const same = ${workers(5000)}\n${lab('nodes: [same]')}${twin}${blog('clusters: [lab, twin]')}`;
  expect(codesOf(source + app('web', 'replicas: 150000'))).toEqual([]);
});

ruleCases('over-pod-limit', [
  [
    lab() + blog() + app('web', 'replicas: 100000') + app('api', 'replicas: «50001→50000»'),
    'would run 150,001 pods, and Kubernetes is designed for 150,000. The Deployment "blog/web" has the most, 100,000.',
    'name',
  ],
  [
    lab(nodes(control(3), workers(2000))) + blog() + app('web', 'replicas: «148001→148000»') + DAEMON,
    'would run 150,001 pods',
    'name',
  ],
  [lab() + blog() + app('web', 'replicas: «150000→149999»') + DAEMON, 'run fewer, larger replicas', 'name'],
]);

const withSidecars = (replicas: number, pod: string) =>
  blog(`constructs: (scope) => { const named = (name, more) => ({ name, image, ...more })
  new ApiObject(scope, 'mesh', { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'mesh' }, spec: {
    replicas: ${replicas}, selector: { matchLabels: { app: 'mesh' } },
    template: { metadata: { labels: { app: 'mesh' } }, spec: { ${pod} } } } }) }`);

ruleCases('over-container-limit', [
  [
    lab() + withSidecars(100000, `containers: [named('a'), named('b'), named('c')]`) + `«${app('web', '')}→»`,
    'would run 300,001 containers, and Kubernetes is designed for 300,000.',
    'name',
  ],
  [
    lab() +
      withSidecars(
        150000,
        `containers: [named('a'), named('b')], initContainers: [named('c'«, { restartPolicy: 'Always' }→»)]`,
      ),
    'The Deployment "blog/mesh" has the most, 450,000.',
    'name',
  ],
]);

test('every limit that a cluster breaks is reported in one run', () => {
  const pods = withSidecars(160000, `containers: [named('a'), named('b')]`);
  expect(codesOf(lab(`maxPodsPerNode: 111, ${nodes(workers(5001))}`) + pods).sort()).toEqual([
    'over-container-limit',
    'over-node-limit',
    'over-pod-limit',
    'over-pods-per-node-limit',
  ]);
});

const objects = (count: string, kind: string, name: string) => `constructs: (scope) => {
  for (let n = 0; n < ${count}; n++) new ApiObject(scope, 'o' + n, { apiVersion: 'v1', kind: '${kind}', metadata: { name: ${name} } }) }`;
const BARE = 'create: false, defaultDeny: false, podSecurity: undefined';

ruleCases('slow-kustomization', [
  [
    lab() + blog(`${BARE}, ${objects('«2401→2400»', 'ConfigMap', `'c' + n`)}`),
    'has 2,401 objects, and kustomize builds more than 2,400 slowly. Split the namespace',
    'name',
  ],
  [
    lab(objects('«2401→2400»', 'PersistentVolume', `'v' + n`)),
    'Move some to the constructs of namespaces',
    'constructs',
  ],
]);

test('the root Kustomization has an object for each namespace', () => {
  const source = `${lab()}for (let n = 0; n < 2401; n++) namespace({ name: 'n' + n, clusters: [lab], defaultDeny: false })`;
  expect(compileSnippet({ source }).diagnostics).toMatchObject([
    { code: 'slow-kustomization', message: expect.stringContaining('the root Kustomization, of flux/, has 2,401') },
  ]);
});

// Flux's own spelling of an entry, with the comma after it.
const entryBytes = (name: string) => JSON.stringify({ id: `blog_${name}__ConfigMap`, v: 'v1' }).length + 1;
const ROOM = 1.5 * 2 ** 20 - 64 * 2 ** 10;
const LENGTH = 256 - entryBytes('');

ruleCases('kustomization-too-large', [
  [
    lab() +
      blog(`${BARE}, «→waive: { 'slow-kustomization': 'Rarely changed' },»
  ${objects(`${ROOM / 256}`, 'ConfigMap', `String(n).padStart(${LENGTH}« + (n === 0 ? 1 : 0)→», 'c')`)}`),
    'would list 5,888 objects in an inventory of 1,507,329 bytes',
    'name',
  ],
]);
