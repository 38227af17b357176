/** For a rule's example: the node `node<number>`, with 4 CPUs and 16 GiB at `172.16.9.1<number>`. */
export function exampleNode(number: number, props: string = ''): string {
  return `node({ name: 'node${number}', address: '172.16.9.1${number}', cpu: 4, memory: '16Gi'${props && `, ${props}`} })`;
}

/** For a rule's example: the cluster `lab`. */
export function exampleLab(props: string, ...nodes: readonly string[]): string {
  const listed = nodes.map((each) => `  ${each},\n`).join('');
  return `const lab = cluster({ name: 'lab', kubernetes: '1.34.3', ${props && `${props}, `}nodes: [\n${listed}] })`;
}

/** For a rule's example: a pool of machines with 4 CPUs and 16 GiB each. */
export function examplePool(name: string, count: number, props: string = ''): string {
  return `nodePool({ name: '${name}', count: ${count}, cpu: 4, memory: '16Gi'${props && `, ${props}`} })`;
}
