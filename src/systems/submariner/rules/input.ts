import type { Check, SourceExample } from '../../../diagnostics/rule.js';
import type { Place, Plan } from '../../../plan/types.js';
import type { Member, MemberProp, SubmarinerMesh } from '../resolve.js';

export interface Input {
  readonly mesh: SubmarinerMesh;
  readonly plan: Plan;
}

export type SubmarinerCheck = Check<Input>;

export function placeOf(mesh: SubmarinerMesh, member: Member, prop: MemberProp): Place {
  return { at: mesh, prop: member.pathTo(prop) };
}

function exampleCluster(name: string, number: number): string {
  return `const ${name} = cluster({ name: '${name}', site: paris, kubernetes: '1.34.3', apiEndpoint: '172.16.${number}.1:6443',
  podCidr: '10.${number}.0.0/16', serviceCidr: '10.10${number}.0.0/16' })`;
}

interface Example {
  readonly members?: string;
  /** Declarations that use the mesh. */
  readonly more?: string;
  readonly fix: SourceExample['fix'];
}

/** Two clusters and their mesh, for a rule's example. */
export function exampleMesh({ members = '[north, south]', more, fix }: Example): SourceExample {
  const mesh = `submariner({ name: 'bridge', broker: north, members: ${members} })`;
  const lines = [exampleCluster('north', 3), exampleCluster('south', 4), mesh, ...(more ? [more] : [])];
  return { source: lines.join('\n'), fix };
}

/** The members of an example under Globalnet. `south` holds the props of the second. */
export function globalMembers(south: string): string {
  return `[
  { cluster: north, globalCidr: '244.3.0.0/16' },
  { cluster: south, ${south} },
]`;
}
