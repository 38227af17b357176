import { quote } from '../../diagnostics/wording.js';
import { cidrsOf, contains, type Cidr } from '../../net/addresses.js';
import { listAt } from '../../util/records.js';
import type { Service } from '../fleet/services.js';
import { labelsAt, textAt } from '../labels.js';
import { unresolvedReference, unsupportedPolicy } from '../rules.js';
import { ciliumSelector, podsPeer } from './cilium-labels.js';
import type { Context } from './context.js';
import type { Field } from './field.js';
import { hostPattern } from './host-names.js';
import { remembering } from './remembering.js';
import { equals, NAMESPACE, NAMESPACE_LABEL, podsLabelled, satisfies, type Requirement } from './selector.js';
import type { PeerKind } from './types.js';

export const NODE_ENTITIES = ['host', 'remote-node', 'kube-apiserver'] as const;
export const ENTITIES = [...NODE_ENTITIES, 'ingress', 'health', 'init', 'unmanaged'] as const;
const GROUP_ENTITIES = ['all', 'none', 'world', 'world-ipv4', 'world-ipv6', 'cluster', 'cluster-mesh'] as const;

/** Stands for all of Cilium's own entities in a peer, without bringing the rare ones into every listing. */
export const EVERY_ENTITY = '*';

/** The policy's namespace is undefined for the cluster-wide kind. */
export type PeerReader = (field: Field, namespace: string | undefined, context: Context) => PeerKind[];

function addresses(ranges: readonly Cidr[], except: readonly Cidr[] = []): PeerKind[] {
  return ranges.map((range) => ({ type: 'addresses', range, except }));
}

function entityPeers(name: string): PeerKind[] {
  if (name === 'all' || name === 'none') return name === 'all' ? [{ type: 'anyone' }] : [];
  if (name.startsWith('world')) {
    return addresses(
      cidrsOf([...(name === 'world-ipv6' ? [] : ['0.0.0.0/0']), ...(name === 'world-ipv4' ? [] : ['::/0'])]),
    );
  }
  if (!name.startsWith('cluster')) return [{ type: 'entity', name }];
  return [
    { type: 'pods', selector: [], isLocal: name === 'cluster' },
    { type: 'entity', name: EVERY_ENTITY },
  ];
}

const entities: PeerReader = (field) => {
  const name = field.oneOf([...ENTITIES, ...GROUP_ENTITIES]);
  if (name?.startsWith('world-')) {
    field.tolerate(`is ${quote(name)}, which the API server refuses`, 'Write world, or a range of that family.');
  }
  return name ? entityPeers(name) : [];
};

function unsupported(field: Field): PeerKind[] {
  const says = `is read as if ${field.name} matched nothing.`;
  field.remark({ rule: unsupportedPolicy, says, hint: 'Judge that peer by hand.' });
  return [];
}

function unresolved(field: Field, what: string): PeerKind[] {
  const says = `is read as if ${field.name} matched nothing: the manifests hold no ${what}.`;
  field.remark({ rule: unresolvedReference, says, hint: 'Check the name, or add that object to the manifests.' });
  return [];
}

/** Of the labels from another source than Kubernetes, only `reserved:NAME` alone has a plain meaning. */
function reservedNameOf(written: readonly Requirement[]): string | undefined {
  const [only] = written;
  const name = [...ENTITIES, 'world', 'all'].find((each) => only?.trait === `reserved:${each}`);
  const isPlain =
    written.length === 1 && (only?.operator === 'Exists' || (only?.operator === 'In' && only.values.includes('')));
  return isPlain ? name : undefined;
}

function foreignLabels(field: Field, written: readonly Requirement[]): PeerKind[] {
  const name = reservedNameOf(written);
  return name ? entityPeers(name) : unsupported(field);
}

/** Whether it means the proxy that serves Cilium's Gateways and Ingresses, and nothing else. */
export function selectsIngressProxy(written: readonly Requirement[]): boolean {
  return reservedNameOf(written) === 'ingress';
}

function hasForeignLabels(written: readonly Requirement[]): boolean {
  return written.some(({ trait }) => /^(?!k8s:|any:)[^:]*:/.test(trait));
}

/** An endpoint selector, as it is written and as it is meant. */
export const labelsSelected = remembering((field) => {
  const written = field.selector();
  const selector = ciliumSelector(written);
  const namesNamespace = selector.some(({ trait }) => trait.startsWith(NAMESPACE_LABEL));
  return { written, selector, isForeign: hasForeignLabels(written), namesNamespace };
});

const endpoints: PeerReader = (field, namespace, context) => {
  const { written, selector, isForeign, namesNamespace } = labelsSelected(field, context);
  if (isForeign) return foreignLabels(field, written);
  // Asking anything of the namespace, by name or by label, lifts the confinement to the policy's own.
  const isConfined = namespace !== undefined && !namesNamespace;
  return [podsPeer(isConfined ? [equals(NAMESPACE, namespace), ...selector] : selector, field, context)];
};

const cidr: PeerReader = (field) => {
  const range = field.holdsVariable() ? undefined : field.range({ mayBeAddress: true });
  return addresses(range ? [range] : []);
};

function withoutSources(field: Field): Requirement[] {
  return field.selector().map((each) => ({ ...each, trait: each.trait.replace(/^(k8s|any|cidrgroup):/, '') }));
}

const cidrSet: PeerReader = (field, _namespace, { cidrGroups }) => {
  if (field.holdsVariable()) return [];
  field.withKeys(['cidr', 'cidrGroupRef', 'cidrGroupSelector', 'except']);
  const [range, name, selector] = [field.at('cidr'), field.at('cidrGroupRef'), field.at('cidrGroupSelector')];
  const except = field
    .at('except')
    .list()
    .flatMap((each) => each.range() ?? []);
  if ([range, name, selector].filter(({ isSet }) => isSet).length !== 1) {
    field.refuse('needs one of cidr, cidrGroupRef and cidrGroupSelector', 'Give exactly one.');
    return [];
  }
  if (range.isSet) {
    const whole = range.range();
    const stray = whole && except.find((hole) => !contains(whole, hole));
    if (stray) field.at('except').refuse(`has ${stray.text}, which is not a part of ${whole.text}`, 'Remove it.');
    return addresses(whole ? [whole] : [], except);
  }

  const wanted = withoutSources(selector);
  const groups = cidrGroups.filter((group) =>
    name.isSet ? group.name === name.text() : satisfies(labelsAt(group.body, 'metadata', 'labels'), wanted),
  );
  if (groups.length === 0)
    return unresolved(field, `CiliumCIDRGroup ${name.isSet ? quote(name.value) : 'with those labels'}`);
  const texts = groups.flatMap(({ body }) => listAt(body, 'spec', 'externalCIDRs').map((each) => textAt(each) ?? ''));
  if (cidrsOf(texts).length < texts.length)
    unresolved(field, 'valid address range in some entries of its CiliumCIDRGroup');
  return addresses(cidrsOf(texts), except);
};

const fqdn: PeerReader = (field) => {
  const pattern = hostPattern(field);
  return pattern === undefined ? [] : [{ type: 'fqdn', pattern }];
};

function backendsOf(service: Service, field: Field): PeerKind[] {
  if (service.selector.size === 0) return unresolved(field, `selector for the Service ${quote(service.name)}`);
  if (service.isGlobal) {
    const says = `names the global Service ${quote(service.name)}, and is read as reaching its local pods only.`;
    field.remark({ rule: unsupportedPolicy, says, hint: 'Use toEndpoints with the cluster label.' });
  }
  return [{ type: 'pods', selector: podsLabelled(service.namespace, service.selector), isLocal: true }];
}

const services: PeerReader = (field, _namespace, context) => {
  field.withKeys(['k8sService', 'k8sServiceSelector']);
  const byName = field.at('k8sService').withKeys(['serviceName', 'namespace']);
  const byLabel = field.at('k8sServiceSelector').withKeys(['selector', 'namespace']);
  const [name, namespace] = [byName.at('serviceName').text(), (byName.isSet ? byName : byLabel).at('namespace').text()];
  if (name === 'kubernetes' && namespace === 'default') return entityPeers('kube-apiserver');
  const wanted = withoutSources(byLabel.at('selector'));
  const found = context.services.filter(
    (each) =>
      (byLabel.isSet ? satisfies(each.labels, wanted) : each.name === name) &&
      (!namespace || each.namespace === namespace),
  );
  if (found.length === 0) return unresolved(field, `Service ${name === undefined ? 'with those labels' : quote(name)}`);
  return found.flatMap((each) => backendsOf(each, field));
};

/** By the part of the key that follows `from` or `to`. */
export const PEER_READERS: Readonly<Record<string, PeerReader>> = {
  Endpoints: endpoints,
  Entities: entities,
  CIDR: cidr,
  CIDRSet: cidrSet,
  Nodes: unsupported,
  Groups: unsupported,
  Services: services,
  FQDNs: fqdn,
};
