// Every run tries the same cases, unless a longer search is asked for, as in `PROPERTY_SCALE=100 PROPERTY_SEED=7`.

const scale = Number(process.env.PROPERTY_SCALE ?? 1);

export const isLongRun = scale > 1;

export function runs(count: number): { seed: number; numRuns: number } {
  return { seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: count * scale };
}
