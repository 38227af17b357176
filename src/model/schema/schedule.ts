interface Field {
  readonly least: number;
  readonly most: number;
  readonly names?: readonly string[];
}

const FIELDS: readonly Field[] = [
  { least: 0, most: 59 },
  { least: 0, most: 23 },
  { least: 1, most: 31 },
  { least: 1, most: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { least: 0, most: 6, names: 'sun mon tue wed thu fri sat'.split(' ') },
];

function fits(term: string, { least, most, names = [] }: Field): boolean {
  const match = /^(?:[*?]|(\w+)(?:-(\w+))?)(?:\/0*[1-9]\d*)?$/.exec(term.toLowerCase());
  if (!match) return false;
  const [, from = String(least), to = from] = match;
  const valueOf = (word: string): number =>
    /^\d+$/.test(word) ? Number(word) : names.includes(word) ? names.indexOf(word) + least : NaN;
  return least <= valueOf(from) && valueOf(from) <= valueOf(to) && valueOf(to) <= most;
}

/** Kubernetes' own dialect. JavaScript's cron libraries also take seconds, `L`, `#` and a Sunday of 7, which it refuses. */
export function isCronSchedule(text: string): boolean {
  if (/^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every (\d+[hms])+)$/.test(text)) return true;
  const parts = text.split(/ +/);
  return (
    parts.length === FIELDS.length &&
    FIELDS.every((field, index) => parts[index]?.split(',').every((term) => fits(term, field)))
  );
}

export function isTimeZone(name: string): boolean {
  // Intl ignores case and takes offsets and a few abbreviations; the API server looks for a file of exactly this name.
  if (!/^(UTC|GMT|[A-Z][A-Za-z]+(\/[A-Z][\w+-]*)+)$/.test(name)) return false;
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
    return known === name || known.toLowerCase() !== name.toLowerCase();
  } catch {
    return false;
  }
}
