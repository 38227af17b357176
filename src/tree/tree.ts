/**
 * Compiled output, held in memory until all of it is known to be good.
 * Keys are `/`-separated paths below the output folder, and start with a cluster's name, but for the CODEOWNERS fragment.
 */
export type Tree = ReadonlyMap<string, string | Uint8Array>;

/** All that a run publishes. */
export interface Publication {
  readonly tree: Tree;
  /** The text of `.sitewright/facts`, for the clusters of `tree`. */
  readonly facts: string;
}
