import type { TextValue } from './text.js';

/** JSON. `null` removes one of the chart's defaults. */
export type HelmValue<Extra = never> =
  string | number | boolean | null | Extra | readonly HelmValue<Extra>[] | HelmValues<Extra>;

export interface HelmValues<Extra = never> {
  readonly [key: string]: HelmValue<Extra> | undefined;
}

/** Values that Flux reads from a Secret or a ConfigMap in the app's namespace. */
export interface HelmValuesSource {
  /** Where the values are kept. */
  readonly kind: 'Secret' | 'ConfigMap';
  /** The object's name. */
  readonly name: string;
  /**
   * The key that holds them.
   * @default 'values.yaml'
   */
  readonly valuesKey?: string;
  /** Puts the key's content at this path, such as `'auth.password'`, in place of merging it at the root. */
  readonly targetPath?: string;
  /** Whether the release may be installed without it. */
  readonly optional?: boolean;
}

export interface HelmProps {
  /** An `https://` chart repository, or the `oci://` path under which the chart lies. */
  readonly repository: string;
  /** The chart's name in the repository. Changing it uninstalls the release. */
  readonly chart: string;
  /** An exact version such as `'4.12.1'`, or a range such as `'4.12.x'`. */
  readonly version: string;
  /**
   * The release's name. Give the name of an existing release to adopt it. Changing it uninstalls the release.
   * @default the app's name
   */
  readonly releaseName?: string;
  /** The chart's values. They may hold addresses, and are committed, so keep secrets in `valuesFrom`. */
  readonly values?: HelmValues<TextValue>;
  /** More values. A later entry beats an earlier one, `values` beats both, and a `targetPath` beats all. */
  readonly valuesFrom?: readonly HelmValuesSource[];
  /**
   * Whether an upgrade also replaces the CRDs in the chart's `crds/` folder.
   * @default false, as in Helm: they are installed once
   */
  readonly upgradeCrds?: boolean;
  /** A Secret in the app's namespace with the repository's credentials. */
  readonly credentialsSecret?: string;
}
