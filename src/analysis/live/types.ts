import type { Position } from '../../diagnostics/position.js';
import type { Rule } from '../../diagnostics/rule.js';
import type { Relation } from '../flows/relation.js';
import type { Universe } from '../peers/universe.js';
import type { Mismatch } from './fields.js';

/** What a difference does to traffic, by workload. */
export interface FlowEffect {
  /** Of the tree and then the cluster. */
  readonly universe: Universe;
  readonly opened: Relation;
  readonly closed: Relation;
  /** What one end now allows, whatever the other end does. */
  readonly loosened?: Relation;
}

/** One way in which a cluster differs from its tree, or in which the dump cannot tell. */
export interface LiveFinding {
  readonly rule: Rule;
  readonly message: string;
  readonly hint: string;
  /** In the tree if the object is there, and otherwise in the dump. */
  readonly position: Position;
  /** In the dump, for an object that both have. */
  readonly other?: Position;
  readonly fields?: readonly Mismatch[];
  readonly effect?: FlowEffect;
  /** Why `effect` may be incomplete. */
  readonly caveats?: readonly string[];
}
