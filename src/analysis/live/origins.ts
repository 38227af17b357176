import { quote } from '../../diagnostics/wording.js';
import { listAt } from '../../util/records.js';
import { shellWord } from '../../util/shell.js';
import { isHelmRelease } from '../cilium-setup.js';
import type { Cluster } from '../fleet/cluster.js';
import type { Manifest } from '../input/types.js';
import { labelsAt, textAt } from '../labels.js';
import { isAboutPod } from '../policy/selector.js';

const BOOTSTRAP_POLICIES = ['allow-egress', 'allow-scraping', 'allow-webhooks'];

/** `flux bootstrap` writes these, whether or not its folder is in the tree at hand. */
export function isFromBootstrap({ group, kind, namespace, name }: Manifest): boolean {
  const isPlain = group === 'networking.k8s.io' && kind === 'NetworkPolicy';
  return isPlain && namespace === 'flux-system' && BOOTSTRAP_POLICIES.includes(name);
}

/** Whether the tree says what may pass in a namespace as a whole: it creates it, or isolates all of its pods. */
export function isGoverned({ namespaces, policies }: Cluster, namespace: string): boolean {
  return (
    namespaces.get(namespace) !== undefined ||
    policies.some(({ manifest, subject }) => manifest.namespace === namespace && !subject.some(isAboutPod))
  );
}

/** Whether an object, or the pod that a workload makes, comes from this HelmRelease. */
export function isFromRelease(live: Manifest, { name, namespace, body }: Manifest): boolean {
  const labels = labelsAt(live.body, 'metadata', 'labels');
  if (labels.has('helm.toolkit.fluxcd.io/name')) {
    const [own, where = namespace] = ['name', 'namespace'].map((key) => labels.get(`helm.toolkit.fluxcd.io/${key}`));
    return own === name && where === namespace;
  }
  const target = textAt(body, 'spec', 'targetNamespace');
  const release = textAt(body, 'spec', 'releaseName') ?? (target ? `${target}-${name}` : name);
  const marks = [
    textAt(live.body, 'metadata', 'annotations', 'meta.helm.sh/release-name'),
    labels.get('app.kubernetes.io/instance'),
    labels.get('release'),
  ];
  return marks.includes(release) && (live.namespace === undefined || live.namespace === (target ?? namespace));
}

export function releaseOf({ source }: Cluster, live: Manifest): Manifest | undefined {
  return source.manifests.find((each) => isHelmRelease(each) && isFromRelease(live, each));
}

/** How to be rid of an object that the tree lacks, which depends on what would bring it back. */
export function removalHint(cluster: Cluster, live: Manifest): string {
  const { group, kind, namespace, name, body } = live;
  const release = releaseOf(cluster, live);
  if (release) {
    return `It comes from the chart of ${quote(release.name)}. Turn it off in the chart's values, and declare the flows that are needed.`;
  }
  const [owner] = listAt(body, 'metadata', 'ownerReferences');
  if (owner) {
    return `It belongs to the ${textAt(owner, 'kind') ?? 'object'} ${quote(textAt(owner, 'name') ?? '')}. Turn it off there, and declare the flows that are needed.`;
  }
  const layer = textAt(body, 'metadata', 'labels', 'kustomize.toolkit.fluxcd.io/name');
  if (layer !== undefined) {
    return `Its labels say that Flux applied it, from the Kustomization ${quote(layer)}. Check that the cluster follows this commit.`;
  }
  const words = [
    `${kind.toLowerCase()}${group && `.${group}`}/${name}`,
    ...(namespace === undefined ? [] : ['-n', namespace]),
  ];
  return `Declare the flows that are needed, and then run: kubectl delete ${words.map(shellWord).join(' ')}`;
}
