import type { Position } from '../../diagnostics/position.js';
import type { PropPath, Rule } from '../../diagnostics/rule.js';
import type { PlainRecord } from '../../util/records.js';

/** Files to read manifests from: a folder, one file, a folder of a git commit, or a tree in memory. */
export interface FileSet {
  /** What the user knows it by, such as `dist` or `origin/main:dist`. */
  readonly label: string;
  /** Sorted and `/`-separated: each file that may hold manifests, and the records of a generated tree. */
  readonly paths: readonly string[];
  /** True when the user named the one file, which is then read whatever it is called. */
  readonly isSingleFile: boolean;
  /** Throws an `UnreadableFile` for one that is too large or cannot be opened. */
  read(path: string): Uint8Array | string;
  /** The `file` of a position in it: absolute on a disk, and `REF:path` in git. */
  locate(path: string): string;
  /** What may hold manifests but could not be listed. */
  readonly gaps?: readonly Gap[];
  /** Whether the user asked to leave a file or folder out. */
  readonly isExcluded?: (path: string) => boolean;
}

/** Such as a submodule, or a folder that may not be opened. */
export interface Gap {
  readonly rule: Rule;
  readonly path: string;
  /** Follows the path, as in "is a submodule." */
  readonly says: string;
  readonly hint: string;
}

/** One Kubernetes object. Nothing is known of `body` but that it is JSON, and it may be shared, so never change it. */
export interface Manifest {
  /** Empty for the core group. */
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  /** Undefined for a cluster-scoped kind. Otherwise `default` where the object names none. */
  readonly namespace: string | undefined;
  readonly body: PlainRecord;
  /** Its file, among the `paths` of the file set. */
  readonly path: string;
  /** Where a field is written, or else the nearest one above it. It may parse the file again, so ask only to report. */
  positionOf(field?: PropPath): Position;
}

/** Something that the reader could not take into account, or a fault that it found. */
export interface Notice {
  readonly rule: Rule;
  readonly cluster: string | undefined;
  /** Such as `NetworkPolicy shop/web`, or the path of a file. */
  readonly object: string;
  /** Says what the result lacks because of it. */
  readonly message: string;
  readonly hint: string;
  readonly manifest?: Manifest;
  readonly field?: PropPath;
  position(): Position;
}

/** Everything that is applied to one cluster. */
export interface ClusterManifests {
  /** Undefined for plain manifests, which are one cluster without a name. */
  readonly name: string | undefined;
  /** No two have the same group, kind, namespace and name. */
  readonly manifests: readonly Manifest[];
  /** From `.sitewright/facts`, by key. */
  readonly facts: ReadonlyMap<string, unknown>;
}

/** A fleet at one moment, as its files have it. */
export interface Snapshot {
  readonly label: string;
  /** Whether Sitewright wrote the tree. */
  readonly isGenerated: boolean;
  /** Sorted by name. */
  readonly clusters: readonly ClusterManifests[];
  /** The facts that belong to no cluster, by key. */
  readonly facts: ReadonlyMap<string, unknown>;
  /** Files that could not be read are errors here, and the rest are warnings. */
  readonly notices: readonly Notice[];
}
