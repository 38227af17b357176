import type { IGateway } from '@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1/Gateway';
import type { IHTTPRoute } from '@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1/HTTPRoute';
import type { Construct } from 'constructs';
import type { Labels } from '../../model/common.js';
import { NAME_LABEL } from '../../plan/apps.js';
import { sourceRanges } from '../../plan/expose/hops.js';
import type { Edge, Exposure, Gateway } from '../../plan/expose/types.js';
import { groupBy, sortedBy, sortedUnique, unlessEmpty } from '../../util/collections.js';
import { CustomResource } from '../chart.js';
import { MCS_GROUP } from '../exports.js';

const apiVersion = 'gateway.networking.k8s.io/v1';

type Scheme = 'http' | 'https';
type Listener = IGateway['spec']['listeners'][number];
type Route = Exposure<Gateway>;

/** Undefined stands for every name. */
function hostsOf({ hosts }: Route): readonly (string | undefined)[] {
  return unlessEmpty(hosts) ?? [undefined];
}

function listenerName(scheme: Scheme, host: string | undefined): string {
  return host === undefined ? scheme : `${scheme}${host.startsWith('*') ? `-wildcard${host.slice(1)}` : `.${host}`}`;
}

/** One for each host, which only the namespaces that publish that host may attach to. */
function listenersOf(routes: readonly Route[]): Listener[] {
  const uses = routes.flatMap((route) => hostsOf(route).map((host) => ({ host, route })));
  const byHost = sortedBy(
    groupBy(uses, ({ host }) => host),
    ([host]) => host ?? '',
  );
  return byHost.flatMap(([hostname, sharing]): Listener[] => {
    const values = sortedUnique(sharing.map(({ route }) => route.app.namespace.name));
    const selector = { matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'In', values }] };
    const common = { hostname, allowedRoutes: { namespaces: { from: 'Selector', selector } } } as const;
    const secrets = sortedUnique(sharing.flatMap(({ route }) => route.declared.props.tls?.secret ?? []));
    const tls = { mode: 'Terminate', certificateRefs: secrets.map((name) => ({ kind: 'Secret', name })) } as const;
    return [
      { ...common, name: listenerName('http', hostname), protocol: 'HTTP', port: 80 },
      ...(secrets.length > 0
        ? [{ ...common, name: listenerName('https', hostname), protocol: 'HTTPS', port: 443, tls }]
        : []),
    ];
  });
}

export function writeGateway(scope: Construct, routes: readonly [Route, ...Route[]], edge: Edge): void {
  const [{ via: gateway }] = routes;
  const isForAnyone = sourceRanges(routes.flatMap(({ from }) => from)) === undefined;
  new CustomResource(scope, {
    apiVersion,
    kind: 'Gateway',
    metadata: { name: gateway.name },
    spec: {
      gatewayClassName: edge.gatewayClassOf(gateway, isForAnyone),
      // Its Service inherits them.
      infrastructure: gateway.address && { annotations: edge.addressAnnotations(gateway.address) },
      listeners: listenersOf(routes),
    },
  } satisfies IGateway);
}

export function writeRoutes(scope: Construct, route: Route, annotations: Labels | undefined): void {
  const { name, app, via, hosts, path, ports, backend, declared } = route;
  type Rule = NonNullable<IHTTPRoute['spec']['rules']>[number];
  // Both routes carry the annotations, or external-dns would make a second record from the one without.
  const write = (suffix: string, scheme: Scheme, rule: Rule): unknown =>
    new CustomResource(scope, {
      apiVersion,
      kind: 'HTTPRoute',
      metadata: { name: name + suffix, labels: { [NAME_LABEL]: app.name }, annotations },
      spec: {
        parentRefs: hostsOf(route).map((host) => ({
          name: via.name,
          namespace: via.namespace.name,
          sectionName: listenerName(scheme, host),
        })),
        hostnames: unlessEmpty(hosts),
        rules: [{ matches: [{ path: { type: 'PathPrefix', value: path } }], ...rule }],
      },
    } satisfies IHTTPRoute);

  const kind = backend.isImport ? { group: MCS_GROUP, kind: 'ServiceImport' } : undefined;
  write('', declared.props.tls ? 'https' : 'http', {
    backendRefs: [{ ...kind, name: backend.name, port: ports[0].port }],
  });
  if (!declared.props.tls) return;
  // No name of an app or an expose() has a dot, so this one is free.
  write('.redirect', 'http', {
    filters: [{ type: 'RequestRedirect', requestRedirect: { scheme: 'https', statusCode: 301 } }],
  });
}
