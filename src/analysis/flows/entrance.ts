import type { Cidr } from '../../net/addresses.js';
import { getOrAdd, groupBy } from '../../util/collections.js';
import type { Cluster } from '../fleet/cluster.js';
import type { Service, ServicePort } from '../fleet/services.js';
import type { SubmarinerSetup } from '../fleet/submariner.js';
import { EVERY_ADDRESS, type Outside } from '../peers/outside.js';
import type { Population } from '../peers/population.js';
import { Access } from '../sets/access.js';
import type { IdSet } from '../sets/id-set.js';
import { commonAccess, compact, rowOf, type Row } from '../sets/row.js';
import { podsBehind, targetsOf } from './service-ports.js';

/** One port of a Service that has an address. */
export interface Front {
  readonly service: Service;
  readonly port: ServicePort;
  /** What the caller's policy sees. */
  readonly dialled: Access;
  /** The pods behind it, each on its own port. */
  readonly targets: Row;
}

/** Submariner exports no NodePort or LoadBalancer Service. */
export function isExportedBySubmariner({ serviceExport, type }: Service): boolean {
  return serviceExport !== undefined && type === 'ClusterIP';
}

/**
 * One member of a Submariner cluster set, as the others see it. A Service's address is translated only here, after the
 * caller's policy has been checked, so that sees the Service's port and the callee's policy sees the pod's.
 */
export class Entrance {
  /** The addresses that its pods call from and are dialled at, and those of its Services. */
  readonly podAddresses: IdSet;
  readonly serviceAddresses: IdSet;
  /** With those that Globalnet gives no address. */
  readonly fronts: readonly Front[];
  /** The pods that can be dialled on their own ports. */
  readonly direct: IdSet;
  private readonly byPort: ReadonlyMap<string, readonly Front[]>;
  private readonly reached = new Map<string, Row>();

  constructor(
    readonly cluster: Cluster,
    readonly setup: SubmarinerSetup,
    population: Population,
    outside: Outside,
  ) {
    const { name, services } = cluster;
    // A range that is not known could be anywhere.
    const idsOf = (ranges: readonly Cidr[]): IdSet =>
      outside.within(ranges.length > 0 ? ranges : EVERY_ADDRESS.slice(0, 1));
    this.podAddresses = idsOf(setup.pods);
    this.serviceAddresses = idsOf(setup.services);
    this.fronts = services
      .filter(({ isHeadless, type }) => !isHeadless && type !== 'ExternalName')
      .flatMap((service) =>
        service.ports.map((port) => ({
          service,
          port,
          dialled: Access.port(port.port, port.protocol),
          targets: targetsOf(service, port, name, population),
        })),
      );
    this.byPort = groupBy(this.fronts, ({ port }) => `${port.protocol}/${port.port}`);
    const headless = services.filter((service) => service.isHeadless && this.offers(service));
    this.direct = setup.isGlobalnet ? podsBehind(headless, name, population) : population.select(name, []);
  }

  /** Whether the other members can dial it. Without Globalnet an export adds only a name. */
  offers(service: Service): boolean {
    return !this.setup.isGlobalnet || isExportedBySubmariner(service);
  }

  /** The fronts on any of these ports, offered or not. */
  frontsOn(access: Access): Front[] {
    return access.ranges.flatMap(({ protocol, first, last }) =>
      first === last
        ? (this.byPort.get(`${protocol}/${first}`) ?? [])
        : this.fronts.filter(({ port }) => port.protocol === protocol && first <= port.port && port.port <= last),
    );
  }

  /** The pods that a caller with this egress can send to, on the ports that it arrives on. */
  reachedBy(egress: Row): Row {
    const [toServices, toPods] = [commonAccess(egress, this.serviceAddresses), commonAccess(egress, this.podAddresses)];
    return getOrAdd(this.reached, `${toServices.key} ${toPods.key}`, () => {
      const served = this.frontsOn(toServices)
        .filter(({ service }) => this.offers(service))
        .flatMap(({ dialled, targets }) =>
          targets.map(({ peers, access }) => ({ peers, access: toServices.intersect(dialled).movedTo(access) })),
        );
      return compact([...rowOf(this.direct, toPods), ...served]);
    });
  }
}
