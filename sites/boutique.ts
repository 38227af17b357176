// What the services of Google's Online Boutique have in common. Images, ports, probes and variables are those of
// https://github.com/GoogleCloudPlatform/microservices-demo at the release below.

import type { AppProps } from 'sitewright';

const IMAGES = 'us-central1-docker.pkg.dev/online-boutique-ci/microservices-demo';
const RELEASE = 'v0.10.6';

type Resources = NonNullable<AppProps['resources']>;
type Amounts = readonly [cpu: string, memory: string];

export function sized(requests: Amounts, limits: Amounts): Resources {
  return { requests: { cpu: requests[0], memory: requests[1] }, limits: { cpu: limits[0], memory: limits[1] } };
}

export const security = { runAsUser: 1000, readOnlyRootFilesystem: true };

export function boutique(name: string): AppProps<never> {
  return {
    name,
    namespace: 'shop',
    image: `${IMAGES}/${name}:${RELEASE}`,
    security,
    resources: sized(['100m', '64Mi'], ['200m', '128Mi']),
  };
}

interface Timing {
  readonly initialDelaySeconds?: number;
  readonly periodSeconds?: number;
}

/** One gRPC port, with the standard health service on it. */
export function grpc(
  port: number | { port: number; targetPort: number },
  readiness: Timing = {},
  liveness: Timing = readiness,
): Required<Pick<AppProps<'grpc'>, 'ports' | 'probes'>> {
  return {
    ports: { grpc: port },
    probes: { readiness: { grpc: 'grpc', ...readiness }, liveness: { grpc: 'grpc', ...liveness } },
  };
}
