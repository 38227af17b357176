import type { Snippet } from './snippet.js';

// Each takes further props as text. Of two props with one key the last counts, so they can also replace these.

export const web = (props: string = '') => `const web = app({ name: 'web', namespace: shop, image, ${props} });\n`;

export const db = (props: string = '') =>
  `const db = app({ name: 'db', namespace: shop, image, ports: { sql: 5432 }, ${props} });\n`;

export const external = (props: string = '') =>
  `const old = app({ name: 'old', namespace: shop, selector: { app: 'old' }, ${props} });\n`;

export const lab = (props: string = '') => `const lab = cluster({ name: 'lab', kubernetes: '1.34.3', ${props} });\n`;

export const tools = (props: string = '') =>
  `const tools = namespace({ name: 'tools', clusters: [east], ${props} });\n`;

export const CHART = `helm: { repository: 'https://charts.example.org', chart: 'old', version: '1.0.0' }`;

export const withManifest = (yaml: string, source: string = external(`manifests: './old.yaml'`)): Snippet => ({
  source,
  files: { 'old.yaml': yaml },
});

export interface CiliumCluster {
  readonly cluster?: string;
  readonly cilium?: string;
}

function ciliumCluster(name: string, number: number, { cluster = '', cilium = '' }: CiliumCluster): string {
  return `const ${name} = cluster({
    name: '${name}', site: paris, kubernetes: '1.34.3', apiEndpoint: '172.16.${number}.1:6443',
    podCidr: '10.${number}.0.0/16', serviceCidr: '10.10${number}.0.0/16',
    cni: cilium({ version: '1.19.6', loadBalancer: { cidr: '172.16.${number}.16/28' },
      ${cilium} }),
    ${cluster} });\n`;
}

/** The cluster `north`, with Cilium and in no mesh. Its ranges carry the number 3. */
export const north = (props: CiliumCluster = {}) => ciliumCluster('north', 3, props);

export interface Axis extends CiliumCluster {
  /** For `north`. The other props are for `south`. */
  readonly north?: CiliumCluster;
  readonly member?: string;
  readonly mesh?: string;
}

/** `north` meshed with `south`, whose ranges and id carry the number 4. */
export function axis(props: Axis = {}): string {
  return `${north(props.north)}${ciliumCluster('south', 4, props)}clusterMesh({ name: 'axis', members: [
    { cluster: north, id: 3, address: '172.16.3.17' },
    { cluster: south, id: 4, address: '172.16.4.17', ${props.member ?? ''} },
  ], ${props.mesh ?? ''} });\n`;
}
