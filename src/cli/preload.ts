import { createRequire } from 'node:module';

/**
 * Loads the compiler ahead of the `import()` calls that need it. `require` reads its 500 files directly, where `import`
 * makes four trips to the thread pool for each. A Node that cannot require a module just imports it later.
 */
export function preloadCompiler(): void {
  if (Reflect.get(process.features, 'require_module') !== true) return;
  const require = createRequire(import.meta.url);
  for (const module of ['../compile.js', '../index.js', './guard.js']) require(module);
}
