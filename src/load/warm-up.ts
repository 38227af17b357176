/** Registered as hooks, though it has none: the loader's thread then imports ours while the main thread does other work. */

// A failure comes again when the hooks are registered, and is reported there.
import('../load/hooks.js').catch(() => undefined);
