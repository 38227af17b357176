import type { Compiled, CompileOptions } from '../compile.js';
import { loadFleet } from '../load/load-fleet.js';

export async function compileSource(file: string, options: CompileOptions): Promise<Compiled> {
  // Not at the top, so that --help is quick. Ahead of the source, because the loader's hooks slow every later import.
  const [{ compileInParallel }] = await Promise.all([import('../compile.js'), import('../index.js')]);
  const { fleet, diagnostics } = await loadFleet(file);
  return fleet ? compileInParallel(fleet, options) : { diagnostics, output: undefined };
}
