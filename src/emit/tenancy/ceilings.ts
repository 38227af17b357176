import type { PropPath } from '../../diagnostics/rule.js';
import type { QuotaProps } from '../../model/owner.js';
import { sortedEntries } from '../../util/collections.js';

/** One entry of a ResourceQuota's `hard`. */
export interface Ceiling {
  /** As Kubernetes names it, such as `requests.cpu` or `count/jobs.batch`. */
  readonly key: string;
  readonly written: string | number;
  /** Below the namespace's `quota`. */
  readonly prop: PropPath;
}

/** These two count no kind of object, so they have no `count/` form. */
const OF_SERVICES: readonly string[] = ['services.loadbalancers', 'services.nodeports'];

export function storageClassKey(name: string, key: 'requests.storage' | 'persistentvolumeclaims'): string {
  return `${name}.storageclass.storage.k8s.io/${key}`;
}

export function ceilingsOf({ requests, limits, pods, counts, storageClasses }: QuotaProps = {}): Ceiling[] {
  const ceiling = (key: string, written: string | number | undefined, ...prop: PropPath): Ceiling[] =>
    written === undefined ? [] : [{ key, written, prop }];
  return [
    ...sortedEntries(requests).flatMap(([name, most]) => ceiling(`requests.${name}`, most, 'requests', name)),
    ...sortedEntries(limits).flatMap(([name, most]) => ceiling(`limits.${name}`, most, 'limits', name)),
    ...ceiling('pods', pods, 'pods'),
    ...sortedEntries(counts).flatMap(([name, most]) =>
      ceiling(OF_SERVICES.includes(name) ? name : `count/${name}`, most, 'counts', name),
    ),
    ...sortedEntries(storageClasses).flatMap(([name, { storage, claims }]) => [
      ...ceiling(storageClassKey(name, 'requests.storage'), storage, 'storageClasses', name, 'storage'),
      ...ceiling(storageClassKey(name, 'persistentvolumeclaims'), claims, 'storageClasses', name, 'claims'),
    ]),
  ];
}
