import type { Check, Rule } from '../../diagnostics/rule.js';
import { listOf, quote } from '../../diagnostics/wording.js';
import { formatPorts } from '../../net/ports.js';
import { groupBy } from '../../util/collections.js';
import { crossingOf, isDialledDirectly, unservedPorts } from '../crossings.js';
import type { Plan } from '../types.js';

/** Reported by the system that installs the controller. */
export const importsOwnedByController: Rule = {
  code: 'imports-owned-by-controller',
  severity: 'warning',
  waivable: true,
  why: 'A controller overwrites a ServiceImport that Flux applies, and deletes one that has no export. Flux puts it back, and so on for ever. `applyImports` is for a cluster set that has no controller.',
  example: {
    source: `const north = cluster({ name: 'north', site: paris, kubernetes: '1.35.0', apiEndpoint: '172.16.3.1:6443',
  podCidr: '10.3.0.0/16', cni: cilium({ version: '1.19.6', loadBalancer: { cidr: '172.16.3.16/28' } }) })
clusterMesh({ name: 'axis', discovery: 'mcs', applyImports: true,
  members: [{ cluster: north, id: 3, address: '172.16.3.17' }] })`,
    fix: [' applyImports: true,', ''],
  },
};

const SUBMARINER = `const member = (name, number) => ({ globalCidr: '242.' + number + '.0.0/16', cluster: cluster({ name, site: paris,
  kubernetes: '1.34.3', apiEndpoint: '172.16.' + number + '.1:6443', podCidr: '10.244.0.0/16', serviceCidr: '10.96.0.0/16' }) })
submariner({ name: 'axis', broker: 'north', members: [member('north', 3), member('south', 4)] })
const blog = namespace({ name: 'blog', clusters: ['north', 'south'], defaultDeny: false })`;

export const shareNotHonoured: Check<Plan> = {
  code: 'share-not-honoured',
  severity: 'error',
  waivable: true,
  why: "Lighthouse always answers with the caller's own cluster while that has a healthy instance. A `balanced` app would get no calls from the other sites until it failed there.",
  example: {
    source: `${SUBMARINER}
app({ name: 'api', namespace: blog, image, ports: { http: 8080 }, share: 'balanced' })`,
    fix: ['balanced', 'local-first'],
  },
  *check({ apps, meshOf }) {
    for (const app of apps) {
      const { share } = app.props;
      if (!share) continue;
      for (const [mesh, hosts] of groupBy(app.clusters, (cluster) => meshOf.get(cluster))) {
        // With one instance there is no choice to make, so every mode is honoured.
        if (mesh?.discovery.type !== 'mcs' || hosts.length < 2 || mesh.discovery.honours.includes(share)) continue;
        const { mechanism, honours } = mesh.discovery;
        yield {
          at: app,
          prop: ['share'],
          other: mesh,
          message: `${quote(app.id)} runs in ${listOf(hosts.map(({ name }) => quote(name)))} with share ${quote(share)}, which ${mechanism} cannot honour.`,
          hint: `Use share: ${honours.map((mode) => `'${mode}'`).join(' or ')}. Only clusterMesh() can do both.`,
        };
      }
    }
  },
};

export const portNotExported: Check<Plan> = {
  code: 'port-not-exported',
  severity: 'error',
  why: 'Under Globalnet another cluster reaches an app only through its exported Service. A port that the Service does not lead to would get its rules and no connection.',
  example: {
    source: `${SUBMARINER}
const api = app({ name: 'api', namespace: blog, image, ports: { http: 8080 }, share: 'local-first' })
allow({ from: blog, to: api, ports: [8080, 9090] })`,
    fix: ['http: 8080', 'http: 8080, metrics: 9090'],
  },
  *check({ flows, meshOf }) {
    for (const flow of flows) {
      const crossing = crossingOf(flow, meshOf);
      if (!crossing || isDialledDirectly(crossing) || crossing.app.faulty.has('ports')) continue;
      const lost = unservedPorts(flow, crossing.app);
      if (!lost) continue;
      yield {
        ...flow.place,
        other: crossing.app,
        otherProp: ['ports'],
        message: `No Service port of ${quote(crossing.app.id)} leads to ${flow.ports === 'all' ? 'most of its ports' : formatPorts(lost)}, so another cluster cannot call there.`,
        hint: "Add the port to the app's ports, or take it out of the flow.",
      };
    }
  },
};
