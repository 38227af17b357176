import { PROTOCOLS, type Protocol } from '../../net/ports.js';
import { listAt, valueAt } from '../../util/records.js';
import type { Manifest } from '../input/types.js';
import { labelsAt, numberAt, textAt, type LabelMap } from '../labels.js';

export interface ServicePort {
  readonly name: string | undefined;
  readonly protocol: Protocol;
  readonly port: number;
  /** A number, or the name of a container's port. */
  readonly target: number | string;
}

export interface Service {
  readonly manifest: Manifest;
  readonly name: string;
  readonly namespace: string;
  readonly labels: LabelMap;
  /** Empty for a Service whose endpoints are kept by hand. */
  readonly selector: LabelMap;
  readonly ports: readonly ServicePort[];
  /** Whether ClusterMesh merges it with its namesakes. */
  readonly isGlobal: boolean;
}

export function protocolAt(port: unknown): Protocol {
  return PROTOCOLS.find((each) => each === textAt(port, 'protocol')?.toUpperCase()) ?? 'TCP';
}

function portsOf({ body }: Manifest): ServicePort[] {
  return listAt(body, 'spec', 'ports').flatMap((each) => {
    const port = numberAt(each, 'port');
    if (port === undefined) return [];
    const target = (numberAt(each, 'targetPort') ?? textAt(each, 'targetPort')) || port;
    return [{ name: textAt(each, 'name'), protocol: protocolAt(each), port, target }];
  });
}

export function servicesIn(manifests: readonly Manifest[]): Service[] {
  return manifests
    .filter(({ group, kind }) => kind === 'Service' && group === '')
    .map((manifest) => {
      const annotations = valueAt(manifest.body, 'metadata', 'annotations');
      return {
        manifest,
        name: manifest.name,
        namespace: manifest.namespace ?? 'default',
        labels: labelsAt(manifest.body, 'metadata', 'labels'),
        selector: labelsAt(manifest.body, 'spec', 'selector'),
        ports: portsOf(manifest),
        isGlobal:
          (textAt(annotations, 'service.cilium.io/global') ?? textAt(annotations, 'io.cilium/global-service')) ===
          'true',
      };
    });
}
