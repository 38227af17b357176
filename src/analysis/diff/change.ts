import type { Enforcement } from '../flows/enforcement.js';
import type { Relation } from '../flows/relation.js';

export interface Version {
  readonly enforcement: Enforcement;
  /** By workload. */
  readonly flows: Relation;
}

export interface Change {
  readonly before: Version;
  readonly after: Version;
  readonly opened: Relation;
  readonly closed: Relation;
}
