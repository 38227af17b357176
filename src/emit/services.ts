import { k8s } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import { NAME_LABEL } from '../plan/apps.js';
import { headlessName } from '../plan/services.js';
import type { App, AppPort, Service } from '../plan/types.js';
import { unlessEmpty } from '../util/collections.js';
import { freeId } from './chart.js';

/** Every port has its name, because a mesh attaches remote backends by it. */
export function servicePorts(ports: readonly AppPort[]): k8s.ServicePort[] | undefined {
  return unlessEmpty(ports)?.map((port) => ({ ...port, targetPort: k8s.IntOrString.fromNumber(port.targetPort) }));
}

export function writeService(scope: Construct, { name, app, selector, annotations, isHeadless }: Service): void {
  new k8s.KubeService(scope, freeId(scope), {
    metadata: { name, labels: { [NAME_LABEL]: app.name }, annotations },
    spec: { clusterIp: isHeadless ? 'None' : undefined, selector, ports: servicePorts(app.ports) },
  });
}

/** Gives each pod of a StatefulSet a DNS name. Returns the Service's name. */
export function writeHeadlessService(scope: Construct, app: App): string {
  const name = headlessName(app.name);
  new k8s.KubeService(scope, freeId(scope), {
    metadata: { name, labels: app.selector },
    spec: { clusterIp: 'None', selector: app.selector, ports: servicePorts(app.ports) },
  });
  return name;
}
