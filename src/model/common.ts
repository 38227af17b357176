import type { Construct } from 'constructs';

/** A day, as `YYYY-MM-DD`. */
export type Day = string;

export type OneOrMany<T> = T | readonly T[];

export type Labels = Readonly<Record<string, string>>;

export interface WaiverProps {
  /** Why the rule does not apply here. */
  readonly reason: string;
  /** The last day on which the waiver is good. After it, `check` fails and `synth` warns. */
  readonly expires?: Day;
}

export interface Waivable {
  /**
   * Rules that do not apply to this declaration, each with the reason.
   * @example waive: { 'no-link-between-sites': 'Routed through the Paris hub' }
   */
  readonly waive?: Readonly<Record<string, string | WaiverProps>>;
}

/** Which directions are closed to everything but declared flows. */
export interface DefaultDenyProps {
  /** Whether incoming connections need a flow. */
  readonly ingress?: boolean;
  /** Whether outgoing connections need a flow. DNS is always allowed. */
  readonly egress?: boolean;
}

/** Where a `constructs` function is being run. */
export interface ConstructContext {
  /** The cluster's name. */
  readonly cluster: string;
  /** The name of the cluster's site, if it has one. */
  readonly site: string | undefined;
  /** The environment's name. Undefined outside a domain. */
  readonly environment: string | undefined;
  /** The namespace's name, with its environment's suffix. Undefined for a cluster's constructs. */
  readonly namespace: string | undefined;
  /** The app's name. Undefined for a cluster's or a namespace's constructs. */
  readonly app: string | undefined;
  /** The labels that select the app's pods. Undefined outside an app. */
  readonly selector: Labels | undefined;
}

/** Adds your own cdk8s constructs to `scope`. It is called once per cluster and environment, and must not be `async`. */
export type Constructs = (scope: Construct, context: ConstructContext) => void;
