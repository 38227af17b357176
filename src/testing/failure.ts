import { UnknownPeer } from '../analysis/flows/peer-names.js';
import { UnreadableInput } from '../analysis/input/file-sets.js';

/** A test has failed for a reason in the user's fleet, or in the test itself. */
export class Failure extends Error {}

/** Wraps a function of the kit, so that its failures come with their fix and point at the test's line, not at ours. */
export function forTests<Args extends unknown[], Result>(run: (...args: Args) => Result): (...args: Args) => Result {
  return function wrapper(...args: Args): Result {
    try {
      return run(...args);
    } catch (error) {
      const hasHint = error instanceof UnknownPeer || error instanceof UnreadableInput;
      if (!hasHint && !(error instanceof Failure)) throw error;
      const failure = new Error(hasHint ? `${error.message} ${error.hint}` : error.message.trimEnd());
      Error.captureStackTrace(failure, wrapper);
      throw failure;
    }
  };
}
