import type { TextValue } from './text.js';

export interface SecretKeyRef {
  /** A Secret in the app's namespace. `bootstrap/README.md` says how to create it. */
  readonly secret: string;
  /** The key in it. */
  readonly key: string;
  /** Whether the pod may start without it. */
  readonly optional?: boolean;
}

export interface ConfigMapKeyRef {
  /** A ConfigMap in the app's namespace. */
  readonly configMap: string;
  /** The key in it. */
  readonly key: string;
  /** Whether the pod may start without it. */
  readonly optional?: boolean;
}

export interface FieldRef {
  /** A field of the pod, such as `'metadata.name'` or `'status.podIP'`. */
  readonly field: string;
}

export type EnvValue = string | number | boolean | TextValue | SecretKeyRef | ConfigMapKeyRef | FieldRef;

/** Every key of one Secret or one ConfigMap, as variables. */
export interface EnvSource {
  /** A Secret in the app's namespace. */
  readonly secret?: string;
  /** A ConfigMap in the app's namespace. */
  readonly configMap?: string;
  /** Put in front of each variable's name. */
  readonly prefix?: string;
  /** Whether the pod may start without it. */
  readonly optional?: boolean;
}

/** Quantities by resource: `cpu`, `memory`, `ephemeral-storage`, or an extended one such as `nvidia.com/gpu`. */
export type Quantities = Readonly<Record<string, string | number>>;

export interface Resources {
  /** What the scheduler reserves, such as `{ cpu: '100m', memory: '64Mi' }`. */
  readonly requests?: Quantities;
  /** What the container may not exceed. */
  readonly limits?: Quantities;
}

export interface HttpCheck<PortName extends string> {
  /** One of the app's port names, or a pod port. */
  readonly port: PortName | number;
  /**
   * The path to request.
   * @default '/'
   */
  readonly path?: string;
  /** Request headers. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Whether to use TLS, without checking the certificate. */
  readonly https?: boolean;
}

/** Exactly one of `http`, `tcp`, `grpc` and `exec`, with its timing. Probes need no flow. */
export interface Probe<PortName extends string = string> {
  /** Passes on a status from 200 to 399. */
  readonly http?: HttpCheck<PortName>;
  /** Passes when this port accepts a connection. */
  readonly tcp?: PortName | number;
  /** Passes when the gRPC health service on this port is serving. */
  readonly grpc?: PortName | number;
  /** Passes when this command exits with 0. */
  readonly exec?: readonly string[];
  /** Seconds before the first try. Kubernetes' default is 0. */
  readonly initialDelaySeconds?: number;
  /** Seconds between tries. Kubernetes' default is 10. */
  readonly periodSeconds?: number;
  /** Seconds that a try may take. Kubernetes' default is 1. */
  readonly timeoutSeconds?: number;
  /** How many failures in a row count as failed. Kubernetes' default is 3. */
  readonly failureThreshold?: number;
}

export interface Probes<PortName extends string = string> {
  /** While it fails, the pod gets no traffic. */
  readonly readiness?: Probe<PortName>;
  /** When it fails, the container is restarted. */
  readonly liveness?: Probe<PortName>;
  /** Holds the other two back until it has passed once. */
  readonly startup?: Probe<PortName>;
}

export interface ContainerProps {
  /** Replaces the image's entry point. No shell is involved; Kubernetes expands `$(VARIABLE)`. */
  readonly command?: readonly (string | TextValue)[];
  /** Replaces the image's arguments. */
  readonly args?: readonly (string | TextValue)[];
  /**
   * Variables: values, addresses, or references to a Secret, a ConfigMap or a field of the pod.
   * Kubernetes expands `$(OTHER)` in a value, whatever the order here.
   */
  readonly env?: Readonly<Record<string, EnvValue>>;
  /** Whole Secrets and ConfigMaps as variables. A later entry beats an earlier one, and `env` beats both. */
  readonly envFrom?: readonly EnvSource[];
  /**
   * CPU, memory and other resources.
   * @default none requested and none limited
   */
  readonly resources?: Resources;
}

/** Runs to completion before the app starts, with the app's volumes and security settings. */
export interface InitContainer extends ContainerProps {
  /** Unique in the pod, and not the app's own name. */
  readonly name: string;
  /**
   * The image to run.
   * @default the app's image
   */
  readonly image?: string;
}
