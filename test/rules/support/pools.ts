// Each takes further props as text. Of two props with one key the last counts, so they can also replace these.

export const pool = (name: string, count: number | string, props: string = '') =>
  `nodePool({ name: '${name}', count: ${count}, cpu: 4, memory: '16Gi',\n${props} })`;

export const workers = (count: number | string, props: string = '') => pool('workers', count, props);

export const control = (count: number | string, props: string = '') =>
  pool('control', count, `role: 'control-plane', ${props}`);

export const machine = (number: number, props: string = '') =>
  `node({ name: 'n${number}', address: '172.16.9.${number}', cpu: 4, memory: '16Gi',\n${props} })`;

export const nodes = (...listed: string[]) => `nodes: [${listed.join(',\n')}]`;
