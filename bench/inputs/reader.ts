// Synthetic inputs, the same on every run. A size is a number of workloads.

const PER_NAMESPACE = 25;

/**
 * The source of two meshed clusters that run the same apps. Each app calls two neighbours and, in another namespace,
 * one of five hubs that both clusters share. `extraCalls` adds the one line that `diff` is to find.
 */
export function fleetSource(workloads: number, extraCalls: boolean): string {
  return `import { allow, app, cilium, cluster, clusterMesh, fleet, namespace, site, world } from 'sitewright';

const paris = site({ name: 'paris' });
const clusters = ['east', 'west'].map((name, index) => cluster({
  name, site: paris, kubernetes: '1.34.3', apiEndpoint: \`192.0.\${index + 2}.1:6443\`,
  podCidr: \`10.\${index + 1}.0.0/16\`, serviceCidr: \`10.10\${index + 1}.0.0/16\`,
  cni: cilium({ version: '1.19.6', loadBalancer: { cidr: \`192.0.\${index + 2}.16/28\`, announce: 'l2' } }),
}));
const members = clusters.map((each, index) => ({ cluster: each, id: index + 1, address: \`192.0.\${index + 2}.17\` }));
const size = ${PER_NAMESPACE};
const namespaces = Array.from({ length: ${workloads / 2} / size }, (_, index) => namespace({ name: \`team-\${index}\`, clusters }));
const apps = namespaces.flatMap((home, team) => Array.from({ length: size }, (_, index) => app({
  name: \`app-\${index}\`, namespace: home, image: 'registry.example/app:1.0.0', ports: { http: 8080 },
  ...(team === 0 && index < 5 && { share: 'local-first' }),
  calls: [\`team-\${team}/app-\${(index + 1) % size}\`, \`team-\${team}/app-\${(index + 7) % size}\`, \`team-0/app-\${index % 5}\`],
})));
const flows = [allow({ from: world(), to: 'team-1/app-0' })${extraCalls ? ", allow({ from: 'team-2/app-3', to: 'team-1/app-9' })" : ''}];
export default fleet({ name: 'bench', include: [clusterMesh({ name: 'mesh', members }), apps, flows] });
`;
}

function namespaceOf(index: number): string {
  return `team-${Math.floor(index / PER_NAMESPACE)}`;
}

function deployment(index: number): string {
  const labels = `{ app: app-${index}, tier: ${index % 2 === 0 ? 'web' : 'data'} }`;
  return `apiVersion: apps/v1
kind: Deployment
metadata: { name: app-${index}, namespace: ${namespaceOf(index)} }
spec:
  selector: { matchLabels: ${labels} }
  template:
    metadata: { labels: ${labels} }
    spec: { containers: [{ name: app, image: app, ports: [{ name: http, containerPort: 8080 }] }] }
`;
}

function policy(name: string, namespace: string, spec: string): string {
  return `apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: { name: ${name}, namespace: ${namespace} }\nspec: ${spec}\n`;
}

function indices(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** One cluster with no policy, so every workload reaches every other. */
export function openCluster(workloads: number): string {
  return indices(workloads).map(deployment).join('---\n');
}

/**
 * The worst case for sets of ids: every second workload may be called by every other second one, in any namespace,
 * and each has a policy of its own. The flows grow with the square of the size.
 */
export function tieredCluster(workloads: number): string {
  const policies = indices(workloads).map((index) => {
    const callers = index % 2 === 0 ? `app: app-${(index + 2) % workloads}` : 'tier: web';
    const rule = `{ from: [{ namespaceSelector: {}, podSelector: { matchLabels: { ${callers} } } }], ports: [{ port: http }] }`;
    return policy(
      `app-${index}`,
      namespaceOf(index),
      `{ podSelector: { matchLabels: { app: app-${index} } }, ingress: [${rule}] }`,
    );
  });
  return [openCluster(workloads), ...policies].join('---\n');
}
