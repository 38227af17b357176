import { expect, test } from '@jest/globals';
import { ruleCases } from './support/cases.js';
import { compileSnippet, printedFor, type Snippet } from './support/snippet.js';
import { CHART, lab } from './support/sources.js';

// Of two props with one key the last counts, so `props` can replace these.
const team = (props: string) =>
  `const team = namespace({ name: 'team', clusters: [east], podSecurity: { enforce: 'baseline' },\n${props} });\n`;
const web = (props: string = '') => `app({ name: 'web', namespace: team, image,\n${props} });\n`;
const requests = (amounts: string) => `resources: { requests: { ${amounts} } }`;
const limits = (amounts: string) => `resources: { limits: { ${amounts} } }`;
const claim = (props: string) => `volumes: { data: { mountPath: '/data', claim: { ${props} } } }`;
const STATEFUL = `kind: 'StatefulSet'`;
const NIGHTLY = `name: 'nightly', kind: 'CronJob', schedule: '@daily'`;

const withPod = (props: string, spec: string): Snippet => ({
  source: `${team(props)}app({ name: 'old', namespace: team, selector: { app: 'old' }, manifests: './old.yaml' })`,
  files: {
    'old.yaml': `apiVersion: v1\nkind: Pod\nmetadata: { name: old, labels: { app: old } }\nspec: { ${spec} }\n`,
  },
});
const container = (name: string, rest: string = '') => `{ name: ${name}, image: 'old:1', ${rest} }`;

const NODES = lab(
  `nodes: [1, 2, 3].map((n) => node({ name: 'n' + n, cpu: 4, memory: '16Gi', address: '172.16.9.' + n }))`,
);

const inDomain = (props: string) => `const dev = environment({ name: 'dev', class: 'non-production' });
const qa = environment({ name: 'qa', class: 'non-production' });
const sales = domain({ name: 'sales', owner: owner({ name: 'sales' }), environments: [dev.in(east), qa.in(east)] });
const team = namespace({ name: 'team', domain: sales,\n${props} });\n`;

ruleCases('quota-exceeded', [
  [
    team(`quota: { requests: { cpu: «1→2» } }`) + web(`replicas: 3, ${requests(`cpu: '500m'`)}`),
    'needs 1500m of requests.cpu, and its quota is 1. That includes 1500m for the Deployment "web". Raise the quota to 2,',
    'cpu',
  ],
  [
    team(`quota: { requests: { memory: '«1Gi→2Gi»' } }`) + web(`${STATEFUL}, ${limits(`memory: '2Gi'`)}`),
    'needs 2Gi of requests.memory',
    'memory',
  ],
  [
    team(`quota: { limits: { memory: '«1Gi→1536Mi»' } }, limitRange: { max: { memory: '512Mi' } }`) +
      web(`${STATEFUL}, replicas: 3`),
    'needs 1536Mi of limits.memory, and its quota is 1Gi. That includes 1536Mi for the StatefulSet "web". Raise the quota to \'1536Mi\'',
    'memory',
  ],
  [
    team(`quota: { limits: { cpu: «2→3» } }`) +
      web(`${STATEFUL}, ${limits('cpu: 1')}, initContainers: [{ name: 'migrate', ${limits('cpu: 3')} }]`),
    'needs 3 of limits.cpu',
    'cpu',
  ],
  [
    withPod(
      `quota: { limits: { cpu: «2→3» } }`,
      `initContainers: [${container('side', `restartPolicy: Always, ${limits('cpu: 1')}`)}], containers: [${container('old', limits('cpu: 2'))}]`,
    ),
    '3 for the Pod "old"',
    'cpu',
  ],
  [
    team(`quota: { requests: { 'nvidia.com/gpu': «1→2» } }`) +
      web(`${STATEFUL}, replicas: 2, ${limits(`'nvidia.com/gpu': 1`)}`),
    'needs 2 of requests.nvidia.com/gpu',
    "'nvidia.com/gpu'",
  ],
  [NODES + team(`clusters: [lab], quota: { pods: «2→3» }`) + web(`kind: 'DaemonSet'`), '3 for the DaemonSet', 'pods'],
  [
    team(`quota: { pods: «1→2» }`) + web(STATEFUL) + web(NIGHTLY) + web(`${NIGHTLY}, name: 'weekly'`),
    'a pod of the CronJob "nightly", which needs 1, would never start',
    'pods',
  ],
  [
    team(`quota: { requests: { storage: '«50Gi→60Gi»' } }`) + web(`${STATEFUL}, replicas: 3, ${claim(`size: '20Gi'`)}`),
    'needs 60Gi of requests.storage',
    'storage',
  ],
  [
    team(`quota: { counts: { persistentvolumeclaims: «0→1» } }`) + web(claim(`size: '1Gi'`)),
    '1 for the PersistentVolumeClaim',
    'persistentvolumeclaims',
  ],
  [
    team(`quota: { storageClasses: { fast: { storage: 0 } } }`) +
      web(claim(`size: '1Gi', storageClass: '«fast→slow»'`)),
    'needs 1Gi of fast.storageclass.storage.k8s.io/requests.storage',
    'storage',
  ],
  [team(`quota: { counts: { configmaps: «0→1» } }`), '1 that Kubernetes adds', 'configmaps'],
  [team(`quota: { counts: { 'cronjobs.batch': «0→1» } }`) + web(NIGHTLY), 'count/cronjobs.batch', "'cronjobs.batch'"],
  [
    team(`quota: { counts: { 'services.loadbalancers': «0→1» } }`) +
      `expose({ from: world(), via: loadBalancer(), to: ${web('ports: { http: 8080 }').replace(';', '')} })`,
    'needs 1 of services.loadbalancers',
    "'services.loadbalancers'",
  ],
  [
    inDomain(`quota: { pods: 9 }, overrides: [{ environments: [qa], quota: { pods: «1→2» } }]`) +
      web(`${STATEFUL}, replicas: 2`),
    'the namespace "team-qa" needs 2 of pods, and its quota is 1',
    'pods',
  ],
]);

test('points at the override that sets a quota', () => {
  const source =
    inDomain(`quota: { pods: 9 },\noverrides: [{ environments: [qa], quota: { pods: 0 } }]`) + web(STATEFUL);
  expect(printedFor({ source })).toMatch(/\| overrides: .*\n +\| +\^{4}\n/);
});

test('says once what holds in several clusters', () => {
  const source = team(`clusters: [east, west], quota: { pods: 0 }`) + web();
  expect(compileSnippet({ source }).diagnostics.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^In "east" and "west", the namespace "team" needs 1 of pods/),
  ]);
});

ruleCases('no-room-to-roll', [
  [team(`quota: { pods: «3→4» }`) + web('replicas: 3'), 'adds 1 for 1 pod, so it would never start.', 'pods'],
  [team(`quota: { pods: «9→10» }`) + web('replicas: 8'), 'adds 2 for 2 pods, so it would be slow.', 'pods'],
  [
    team(`quota: { pods: «2→3» }`) + web() + web(`name: 'api'`),
    'There is too little room for 1 other workload too. Raise the quota to 3.',
    'pods',
  ],
  [team(`quota: { pods: 1 }`) + web(`«→${claim(`size: '1Gi'`)}»`), 'A rolling update of the Deployment "web"', 'pods'],
]);

ruleCases('quota-not-counted', [
  [
    team(`«quota: { pods: 9 }→»`) + `app({ name: 'old', namespace: team, selector: { app: 'old' }, ${CHART} })`,
    'leaves out the chart of the HelmRelease "old"',
    'quota',
  ],
  [
    NODES + team(`clusters: [«east→lab»], quota: { pods: 9 }`) + web(`kind: 'DaemonSet'`),
    'all but one pod of the DaemonSet "web"',
    'quota',
  ],
]);

ruleCases('quota-needs-resources', [
  [
    team(`quota: { limits: { cpu: 9, memory: '9Gi' } }, «→limitRange: { max: { cpu: 1, memory: '1Gi' } }»`) +
      web(requests('cpu: 1')),
    'the container "web" of the Deployment "team/web" lacks limits.cpu and limits.memory',
    'resources',
  ],
  [
    team(`quota: { requests: { cpu: 9 } }`) +
      web(`${requests('cpu: 1')}, initContainers: [{ name: 'migrate', resources: { «→limits: { cpu: 1 }» } }]`),
    'the init container "migrate"',
    'resources',
  ],
]);

ruleCases('outside-limit-range', [
  [
    team(`limitRange: { min: { cpu: '100m' } }`) + web(requests(`cpu: '«50m→100m»'`)),
    'requests 50m of cpu, and the least allowed is 100m',
    'cpu',
  ],
  [
    team(`limitRange: { min: { cpu: '100m' } }`) + web(limits(`cpu: '«50m→0.1»'`)),
    'has a limit of 50m of cpu, and the least allowed',
    'cpu',
  ],
  [
    team(`limitRange: { max: { memory: '1Gi' } }`) + web(requests(`memory: '«1025Mi→1024Mi»'`)),
    'requests 1025Mi of memory, and the most allowed is 1Gi',
    'memory',
  ],
  [
    team(`limitRange: { defaultLimits: { cpu: 1 } }`) +
      web(`resources: { requests: { cpu: 2 }, «→limits: { cpu: 2 }» }`),
    'requests 2 of cpu, which does not fit the default limit of 1',
    'cpu',
  ],
]);

ruleCases('inconsistent-limit-range', [
  [team(`limitRange: { min: { cpu: 2 }, max: { cpu: «1→2» } }`) + web(), '2 as min but only 1 as max', 'cpu'],
  [
    inDomain(`limitRange: { defaultRequests: { cpu: 1 } },
      overrides: [{ environments: [dev], limitRange: { defaultLimits: { cpu: '«500m→1»' } } }]`),
    'The limit range of "team-dev" has, for cpu, 1 as defaultRequests but only 500m as defaultLimits',
    'cpu',
  ],
  [
    team(`limitRange: { defaultRequests: { 'a.example/gpu': «1→2» }, max: { 'a.example/gpu': 2 } }`),
    'cannot be overcommitted',
    "'a.example/gpu'",
  ],
]);

const ops = (props: string) => `const ops = owner({ name: 'ops', ${props} });\n`;

ruleCases('group-too-wide', [
  [ops(`groups: { view: '«system:unauthenticated→guests»' }`), 'anyone who can reach the API server', 'view'],
  [
    ops(`groups: { edit: ['ops', '«system:serviceaccounts:ci→ci»'] }`),
    'every ServiceAccount of that namespace',
    "'system:serviceaccounts:ci'",
  ],
]);

ruleCases('access-beyond-namespace', [
  [
    ops(`groups: { admin: 'ops' }`) +
      `namespace({ name: 'flux-system', clusters: [east], owner: ops, access: '«edit→view»' })`,
    'take over the cluster',
    'name',
  ],
]);

ruleCases('invalid-prop', [
  [ops(`reviewers: ['«acme/ops→@acme/ops»']`), 'a user, a team or a mail address', "'acme/ops'"],
  [ops(`reviewers: '@ada«\\n* @eve→»'`), 'but is "@ada\\n* @eve"', 'reviewers'],
  [ops(`groups: { admin: [«→'ops'»] }`), 'a list with entries', 'admin'],
  [team(`access: '«veiw→view»'`), 'Did you mean "view"?', 'access'],
  [team(`quota: { requests: { memory: '512«m→Mi»' } }`), 'a quantity', 'memory'],
  [team(`quota: { «limits→requests»: { storage: '1Gi' } }`), 'cpu, memory or ephemeral-storage', 'storage'],
  [team(`quota: { counts: { «deployments→'deployments.apps'»: 1 } }`), 'with its API group', 'deployments'],
  [
    team(`quota: { requests: { cpu: 9 } }, limitRange: { defaultRequests: { cpu: «'lots'→1» } }`) + web(),
    'limitRange.defaultRequests.cpu',
    'cpu',
  ],
  [team(`quota: { requests: { cpu: 9 } }`) + web(requests(`cpu: «'lots'→1»`)), 'resources.requests.cpu', 'cpu'],
]);
