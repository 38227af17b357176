import { join } from 'node:path';
import type { Fleet } from 'sitewright';
import { publish } from '../../../src/tree/publish.js';
import { outputOf, type Output } from '../../support/compile.js';

/** Compiles a fleet and writes its tree to `path` in `repository`. Throws on any error. */
export function publishFleet(fleet: Fleet, repository: string, path = 'dist'): Output {
  const output = outputOf(fleet);
  publish({ tree: output.tree, facts: '' }, join(repository, path), ({ code }, { message }) => {
    throw new Error(`${code}: ${message}`);
  });
  return output;
}
