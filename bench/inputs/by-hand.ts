// A fleet in the style that people write, where TypeScript infers and checks every handle and port name.
import { join } from 'node:path';
import { APPS_PER_NAMESPACE } from '../../examples/estate/sites/synthetic.js';
import { ROOT, type Files } from '../workspace.js';

const SHARED = `import { cluster, domain, environment, owner } from 'sitewright';

export const test = cluster({ name: 'test', kubernetes: '1.34.3', class: 'non-production' });
export const east = cluster({ name: 'east', kubernetes: '1.34.3', class: 'production' });
export const west = cluster({ name: 'west', kubernetes: '1.34.3', class: 'production' });
export const dev = environment({ name: 'dev', class: 'non-production' });
export const prod = environment({ name: 'prod', class: 'production' });
export const shop = domain({ name: 'shop', owner: owner({ name: 'shop' }), environments: [dev.in(test), prod.in(east, west)] });
`;

const TSCONFIG = {
  compilerOptions: {
    target: 'es2023',
    module: 'nodenext',
    types: ['node'],
    strict: true,
    skipLibCheck: true,
    noEmit: true,
    paths: { sitewright: [join(ROOT, 'lib/index.d.ts')] },
  },
  include: ['sites'],
};

function teamOf(app: number): number {
  return Math.floor(app / APPS_PER_NAMESPACE);
}

/** A handle must be declared before it is used, so an app calls earlier ones: its neighbour, a distant one and a hub. */
function calleesOf(app: number): number[] {
  return [...new Set([app - 1, app >> 1, app % 4])].filter((callee) => callee >= 0 && callee < app);
}

/** A port name of its own gives each app a type of its own, so TypeScript cannot reuse its work on another. */
function declarationOf(app: number): string {
  const callees = calleesOf(app);
  return `export const service${app} = app({
  name: 'service-${app}',
  namespace: home,
  image: 'registry.example/service-${app}:1.0.0',
  ports: { api${app}: { port: 80, targetPort: 8080 }, metrics: 9090 },
  probes: { readiness: { http: { port: 'api${app}', path: '/ready' } } },
  resources: { requests: { cpu: '100m', memory: '128Mi' } },
  calls: [${callees.map((callee) => `service${callee}.port('api${callee}')`).join(', ')}],
  env: { ${callees.map((callee) => `SERVICE_${callee}: service${callee}.address('api${callee}')`).join(', ')} },
  overrides: [
    { environments: [prod], replicas: 3 },
    { clusters: [west], reason: 'Closer to the warehouse', env: { REGION: 'west' } },
  ],
});
`;
}

function namespaceFile(team: number): string {
  const apps = Array.from({ length: APPS_PER_NAMESPACE }, (_, index) => team * APPS_PER_NAMESPACE + index);
  const imports = [...new Set(apps.flatMap(calleesOf))]
    .filter((callee) => teamOf(callee) !== team)
    .map((callee) => `import { service${callee} } from './team-${teamOf(callee)}.js';\n`);
  return `import { app, namespace } from 'sitewright';
import { prod, shop, west } from './shared.js';
${imports.join('')}
const home = namespace({ name: 'team-${team}', domain: shop });

${apps.map(declarationOf).join('\n')}`;
}

export function byHandProject(apps: number): Files {
  const teams = Array.from({ length: apps / APPS_PER_NAMESPACE }, (_, team) => team);
  return {
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify(TSCONFIG),
    'sites/shared.ts': SHARED,
    'sites/index.ts': `import { fleet } from 'sitewright';
${teams.map((team) => `import * as team${team} from './team-${team}.js';`).join('\n')}

export default fleet({ name: 'by-hand', include: [${teams.map((team) => `team${team}`).join(', ')}] });
`,
    ...Object.fromEntries(teams.map((team) => [`sites/team-${team}.ts`, namespaceFile(team)])),
  };
}
