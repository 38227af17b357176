/**
 * Compiled output, held in memory until all of it is known to be good.
 * Keys are `/`-separated paths below the output folder, and start with a cluster's name.
 */
export type Tree = ReadonlyMap<string, string | Uint8Array>;
