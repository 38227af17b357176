import { quote } from '../../../diagnostics/wording.js';
import { getOrAdd } from '../../../util/collections.js';
import { re2ProgramSize } from '../re2-size.js';
import type { CiliumCheck } from './input.js';

/** Envoy's limit is 100. The margin covers the paths that the estimate puts a little too low. */
const LARGEST_SAFE_SIZE = 95;

export const httpPathTooComplex: CiliumCheck = {
  code: 'http-path-too-complex',
  severity: 'error',
  waivable: true,
  why: "Cilium's Envoy refuses a regular expression whose RE2 program is larger than 100, and with it every policy of the pod. A character counts 1, `.` or `[^/]` counts 8, and `{n}` multiplies. The size is an estimate: waive it if you have raised the limit or seen the path work.",
  example: {
    source: `allow({ from: shop, to: shop, ports: [8080], http: { path: '/users/[a-z0-9]{1,64}' } })`,
    fix: ['{1,64}', '+'],
  },
  *check({ plan }) {
    // One declared path comes back for every caller in every cluster.
    const sizes = new Map<string, number>();
    for (const { http = [], place } of plan.flows) {
      for (const { path } of http) {
        const size = path === undefined ? 0 : getOrAdd(sizes, path, () => re2ProgramSize(path));
        if (size <= LARGEST_SAFE_SIZE) continue;
        const message = `The path ${quote(path)} makes a program of about ${size} steps, and Envoy takes at most 100.`;
        yield { ...place, message, hint: 'Write + for a counted repeat, or list several shorter paths.' };
      }
    }
  },
};
