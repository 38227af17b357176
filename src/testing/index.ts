// The public API of `sitewright/testing`. It needs no test runner: snapshots are plain values, and assertions throw.

export { inspectFleet, type InspectedFleet } from './inspect.js';
