import { ruleCases } from './support/cases.js';

const member = (cni = 'cni: cilium({ install: false }),') =>
  `const member = (name, id, props) => cluster({ name, site: paris, kubernetes: '1.35.0', ${cni}
  apiEndpoint: '172.16.' + id + '.1:6443', podCidr: '10.' + id + '.0.0/16', serviceCidr: '10.10' + id + '.0.0/16', ...props });\n`;
const DATA = `const data = namespace({ name: 'data', clusters: ['north', 'south'], defaultDeny: false });\n`;

const meshed = (props = `discovery: 'mcs'`, south = '') => `${member()}clusterMesh({ name: 'axis', members: [
  { cluster: member('north', 3), id: 3, address: '172.16.3.17' },
  { cluster: member('south', 4, { ${south} }), id: 4, address: '172.16.4.17' }], ${props} });\n${DATA}`;

const joined = (globalnet = false) => `${member('')}submariner({ name: 'axis', broker: 'north',
  members: [member('north', 3), member('south', 4)].map((cluster, n) => ({ cluster, gateways: ['one', 'two'],
    ${globalnet ? `globalCidr: '242.' + n + '.0.0/16'` : ''} })) });\n${DATA}`;

const db = (props: string) =>
  `const db = app({ name: 'db', namespace: data, image, ports: { sql: 5432 }, share: 'local-first', ${props} });\n`;
const dialling = (address: string) =>
  `app({ name: 'web', namespace: data, image, calls: [db], env: { DB: ${address} } })`;
const STATEFUL = `kind: 'StatefulSet', replicas: 2`;

/** The user's own Service and export, in both clusters. `spec` may look at `south`. */
const exported = (spec: string, own = '') => `namespace({ name: 'own', clusters: ['north', 'south'],
  constructs: (scope, { cluster }) => {
  const [metadata, south] = [{ name: 'db' }, cluster === 'south'];
  new ApiObject(scope, 'export', { apiVersion: 'multicluster.x-k8s.io/v1alpha1', kind: 'ServiceExport', metadata, ${own} });
  new ApiObject(scope, 'service', { apiVersion: 'v1', kind: 'Service', metadata, spec: { ports: [{ port: 80 }], ${spec} } });
} })`;

ruleCases('unclear-address', [
  [
    meshed() + db(`clusters: ['north'], «→${STATEFUL}»`) + dialling('db.address().pod(0)'),
    'no headless Service',
    'pod',
  ],
  [
    meshed() +
      db(STATEFUL) +
      dialling(`db«→.in('north')».address().pod(0)`).replace('image,', `image, clusters: ['south'],`),
    'each has a pod 0',
    'pod',
  ],
  [
    meshed() + db(STATEFUL) + dialling(`db.in('north').address().pod(«2→1»)`),
    '2 replicas in "north", so there is no pod 2',
    'pod',
  ],
  [
    meshed(`«→discovery: 'mcs'»`) + db(`clusters: ['north'], ${STATEFUL}`) + dialling('db.address().headless()'),
    "Set discovery: 'mcs' on the mesh",
    'headless',
  ],
]);

ruleCases('invalid-prop', [
  [meshed() + db(STATEFUL) + dialling(`db.in('north').address().pod(«-1→0»)`), 'but is -1', 'pod'],
  [meshed() + db(STATEFUL) + dialling(`db.in('north').address().pod(«→0»)`), 'Write it like pod(0)', 'pod'],
  [meshed(`discovery: '«msc→mcs»'`), 'but is "msc"', 'discovery'],
]);

ruleCases('ineffective-prop', [
  [meshed(`applyImports: true, «→discovery: 'mcs'»`), 'applyImports has no effect', 'applyImports'],
]);

ruleCases('coredns-too-old', [
  [meshed(undefined, `dns: { corednsVersion: 'v1.«9→12».3' }`), 'runs CoreDNS 1.9.3', 'cluster'],
]);

ruleCases('export-conflict', [
  [
    meshed() + exported(`ports: [{ port: south ? «81→80» : 80 }]`),
    '"TCP/80" in "north", but "TCP/81" in "south"',
    'constructs',
  ],
  [meshed() + exported(`clusterIP: «south→true» ? 'None' : undefined`), 'differ in type', 'constructs'],
  [
    meshed() + exported(`sessionAffinity: south ? '«ClientIP→None»' : undefined`),
    'differ in sessionAffinity',
    'constructs',
  ],
  [
    meshed() + exported('', `spec: { exportedLabels: { tier: «cluster→'data'» } }`),
    'differ in exportedLabels',
    'constructs',
  ],
  [
    `${meshed()}${db('')}app({ name: 'web', namespace: data, clusters: ['south'], image, calls: [db.in('north')] });
app({ name: 'db-«north→proxy»', namespace: data, clusters: ['south'], image, ports: { sql: 5432 }, share: 'balanced' })`,
    'differ in the app behind it',
    'app',
  ],
]);

ruleCases('invalid-export', [
  [joined() + exported(`type: '«NodePort→ClusterIP»'`), 'of the type NodePort', 'constructs'],
]);

ruleCases('share-not-honoured', [
  [joined() + db(`share: 'balanced', «→clusters: ['north']»`), 'which Lighthouse cannot honour', 'share'],
]);

ruleCases('port-not-exported', [
  [joined(true) + db('') + `allow({ from: data, to: db, ports: [«'TCP/5432-5433'→5432»] })`, 'leads to TCP/5433', 'to'],
  [joined(true) + db(`«→${STATEFUL}»`) + `allow({ from: data, to: db, ports: 'all' })`, 'most of its ports', 'to'],
]);

const idle = (rest: string) => meshed('').replace(`'axis'`, `'idle'`) + rest;

ruleCases('unused-mesh', [
  [
    idle(db('') + `allow({ from: data«.in('north')→», to: db.in('north') })`),
    'two independent clusters would do',
    'name',
  ],
  [
    idle(
      db('') + `expose({ to: db, from: world(), via: «loadBalancer()→gateway({ name: 'edge', namespace: data })» })`,
    ),
    'No flow crosses the mesh "idle"',
    'name',
  ],
]);

// A mistake that costs a flow draws no advice to take the mesh apart.
ruleCases('unknown-name', [[idle(db('') + `allow({ from: data, to: 'data/«bd→db»' })`), 'No app is named', 'to']]);

ruleCases('mesh-needs-cilium', [[meshed('', '«cni: undefined→»'), 'no mesh can join these clusters', 'cluster']]);

ruleCases('pod-cidr-overlap', [
  [meshed('', `podCidr: '10.«3→4».0.0/16'`), 'Only submariner() with Globalnet allows', 'podCidr'],
]);

ruleCases('range-overlap', [
  [
    joined().replace(`'south', 4`, `'south', 4, { podCidr: '10.«103→4».0.0/16' }`),
    'submariner() with Globalnet can join',
    'podCidr',
  ],
]);

ruleCases('duplicate-name', [
  [joined().replace('axis', '«compass→axis»'), 'The mesh "compass" is declared twice', 'name'],
]);
