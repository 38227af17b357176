// The risk detector shares these, so this file imports nothing of the compiler.

/** The chart, its release and its namespace. The chart's `Submariner` object fixes the last. */
export const OPERATOR = 'submariner-operator';

/** The chart and its release, and by default its namespace. */
export const BROKER = 'submariner-k8s-broker';

/** The Secret in each member that holds the broker's token and CA, and the tunnels' key. */
export const CREDENTIALS = 'submariner-credentials';

export const OPERATOR_LAYER = { section: 'platform', name: 'submariner' } as const;
