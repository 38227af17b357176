import type { HelmProps } from '../../model/helm.js';
import { shellWord } from '../../util/shell.js';
import { ociUrl } from '../helm.js';

// For a release that is installed by hand, and that Flux adopts afterwards.

/**
 * Helm 4 applies on the server as "helm", and Flux as itself. With two owners, a value that leaves the tree stays live.
 * Flux keeps to the way in which a release was installed. Helm 3 applies on the client anyway, and lacks the flag.
 */
export const CLIENT_SIDE_APPLY = `$(helm version --short | grep -q '^v3' || echo --server-side=false)`;

/** The words by which Helm's command line finds a chart. */
export function chartWords(chart: Pick<HelmProps, 'repository' | 'chart' | 'version'>): string {
  const url = ociUrl(chart);
  return url === undefined ? `${chart.chart} --repo ${shellWord(chart.repository)}` : shellWord(url);
}
