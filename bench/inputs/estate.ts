// Projects that are examples/estate at another size, or in another shape.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, type Files } from '../workspace.js';

const SITES = join(ROOT, 'examples/estate/sites');

function projectOf(body: string): Files {
  const copies = readdirSync(SITES).map((name) => [`sites/${name}`, readFileSync(join(SITES, name), 'utf8')] as const);
  return {
    ...Object.fromEntries(copies),
    'sites/index.ts': `import { DOMAINS, estate } from './estate.js';
import { idOf, syntheticApps } from './synthetic.js';

${body}
`,
  };
}

/** Each as `namespace/name`. */
export interface Call {
  readonly from: string;
  readonly to: string;
}

/** An added call changes one line of `sites/index.ts`. */
export function estateProject(apps: number, added?: Call): Files {
  return projectOf(`const added: Record<string, string[]> = ${JSON.stringify(added ? { [added.from]: [added.to] } : {})};
const apps = syntheticApps(DOMAINS, ${apps});
export default estate(apps.map((app) => ({ ...app, calls: [...app.calls, ...(added[idOf(app)] ?? [])] })));`);
}

/**
 * The callers are all in the hub's domain, so its policy names each one: from another cluster they would share an
 * address range. The other domains keep one idle app each, which their feature branches need.
 */
export function hubProject(callers: number): Files {
  return projectOf(`const domains = DOMAINS.map((each) => ({ ...each, weight: each.name === 'logistics' ? ${callers + 1} : 1 }));
const apps = syntheticApps(domains, ${callers} + domains.length);
const hub = 'logistics-1/events';
export default estate(apps.map((app) => ({ ...app, calls: app.domain === 'logistics' && idOf(app) !== hub ? [hub] : [] })));`);
}

/** The estate with `defaultDeny: false` on the namespaces of every domain. */
export function openProject(apps: number): Files {
  const project = estateProject(apps);
  const parts = project['sites/estate.ts']?.split('domain: home,') ?? [];
  if (parts.length !== 2) throw new Error('examples/estate no longer has the one "domain: home," that is edited here.');
  return { ...project, 'sites/estate.ts': parts.join('domain: home, defaultDeny: false,') };
}
