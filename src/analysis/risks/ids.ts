import { createHash } from 'node:crypto';
import { isDefined } from '../../util/collections.js';
import { canonical } from './values.js';
import type { Hazard } from './types.js';

/** Safe to paste between quotes, and to use as the key of a fact. */
export function riskId({ code, subject, values }: Hazard, cluster: string | undefined): string {
  const names = [code, cluster, subject].filter(isDefined);
  const hash = createHash('sha256').update(JSON.stringify([names, values.map(canonical)]));
  return [...names.map((name) => name.replace(/[^\w./-]/g, '_')), hash.digest('hex').slice(0, 8)].join(':');
}
