import fs from 'node:fs';
import { join } from 'node:path';
import { Project, ROOT } from '../cli/project.js';

/** The limit for work on the whole estate, in milliseconds. It only turns a hang into a failure. */
export const LONG = 600_000;

/** A copy of `examples/estate`, so that no test reads or writes the `dist/` of the checkout. */
export function copyOfEstate(): Project {
  const project = new Project();
  project.timeout = LONG;
  fs.cpSync(join(ROOT, 'examples/estate/sites'), project.path('sites'), { recursive: true });
  return project;
}
