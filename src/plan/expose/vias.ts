import { quote } from '../../diagnostics/wording.js';
import type { AddressedProps, GatewayProps, IngressProps } from '../../model/expose.js';
import type { Handle } from '../../model/handle.js';
import { invalidProp, type Declared } from '../../model/read.js';
import { gatewayShape, ingressShape, loadBalancerShape } from '../../model/schema/expose.js';
import { parseAddress } from '../../net/addresses.js';
import { getOrAdd } from '../../util/collections.js';
import { valueAt } from '../../util/records.js';
import { reportNotIn } from '../apps.js';
import { portsOfTarget } from '../flow-ports.js';
import { resolveReference, type Resolving } from '../references.js';
import { nameOf, Registry } from '../registry.js';
import type { Cluster, Namespace, Place } from '../types.js';
import type { Gateway, LoadBalancer, Via } from './types.js';

/** What a `via` is in one cluster. Undefined after a mistake, which is reported at `place` unless it was before. */
export type ViaIn = (cluster: Cluster, place: Place) => Via | undefined;

type AddressIn = (cluster: Cluster) => Pick<LoadBalancer, 'address' | 'isAnycast'>;

function addressesOf(declared: Declared<AddressedProps>, { names, report }: Resolving): AddressIn {
  const { address, anycast } = declared.props;
  if (address !== undefined && anycast !== undefined) {
    const message = `It has both an address and the anycast address ${anycast}.`;
    report(invalidProp, { at: declared, prop: ['anycast'], message, hint: 'Keep one of address and anycast.' });
  }
  for (const name of typeof address === 'object' ? Object.keys(address) : []) {
    names.clusters.find(name, { at: declared, prop: ['address', name] });
  }
  return ({ name }) => {
    const text = anycast ?? (typeof address === 'object' ? valueAt(address, name) : address);
    return { address: typeof text === 'string' ? parseAddress(text) : undefined, isAnycast: anycast !== undefined };
  };
}

interface PlacedGateway extends Declared<GatewayProps> {
  readonly namespace: Namespace;
}

function gatewayOf(declared: Declared<GatewayProps>, known: Registry<PlacedGateway>, resolving: Resolving): ViaIn {
  const { names, report } = resolving;
  const addressIn = addressesOf(declared, resolving);
  const given = declared.props.namespace;
  const namespace =
    given === undefined ? undefined : names.namespaces.find(given, { at: declared, prop: ['namespace'] });
  const name = nameOf(declared);
  if (namespace) known.add(`${namespace.name}/${name}`, { ...declared, namespace });
  const inCluster = new Map<Cluster, Gateway>();
  return (cluster, place) => {
    if (!namespace || declared.faulty.has('name')) return undefined;
    if (!namespace.clusters.includes(cluster)) return void reportNotIn(namespace, cluster, place, report);
    return getOrAdd(inCluster, cluster, () => ({ type: 'gateway', declared, name, namespace, ...addressIn(cluster) }));
  };
}

function ingressOf(declared: Declared<IngressProps>, resolving: Resolving): ViaIn {
  const { report } = resolving;
  const { className, controller: given } = declared.props;
  const own = { at: declared, prop: ['controller'] };
  const reference = given === undefined ? undefined : resolveReference(given, own, resolving);
  const pods = reference?.end.type === 'pods' ? reference.end : undefined;
  const controller = pods?.app;
  if (reference && !controller) {
    const hint =
      "Declare the controller with app(), if need be by its selector alone, and pass app.port('http', 'https').";
    report(invalidProp, { ...own, message: `The controller of the class ${quote(className)} is not an app.`, hint });
  }
  const portsIn = reference && controller && portsOfTarget(reference, undefined, new Map(), report);
  return (cluster, place) => {
    const ports = portsIn?.(cluster);
    if (!controller || !ports || className === undefined) return undefined;
    if (!controller.clusters.includes(cluster)) return void reportNotIn(controller, cluster, place, report);
    return { type: 'ingress', declared, className, controller, ports };
  };
}

/** Every load balancer, Gateway and Ingress that the fleet includes or refers to. */
export function resolveVias(resolving: Resolving): Map<Handle, ViaIn> {
  const { source, report } = resolving;
  const vias = new Map<Handle, ViaIn>();
  for (const declared of source.all('loadBalancer', loadBalancerShape)) {
    const addressIn = addressesOf(declared, resolving);
    vias.set(declared.handle, (cluster) => ({ type: 'loadBalancer', declared, ...addressIn(cluster) }));
  }
  const gateways = new Registry<PlacedGateway>('Gateway', report);
  for (const declared of source.all('gateway', gatewayShape)) {
    vias.set(declared.handle, gatewayOf(declared, gateways, resolving));
  }
  // Namespaces that share a name are in different clusters, and so are their Gateways.
  gateways.refuseDuplicates(({ namespace }) => namespace);
  for (const declared of source.all('ingress', ingressShape)) vias.set(declared.handle, ingressOf(declared, resolving));
  return vias;
}
