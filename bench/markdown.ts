import type { Measurement } from './measure.js';

export type Row = readonly string[];

export function table(head: Row, rows: readonly Row[]): string {
  const line = (cells: Row): string => `| ${cells.join(' | ')} |`;
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}

export function count(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

export function times(ratio: number): string {
  return `${ratio.toFixed(2)}×`;
}

export function duration(seconds: number): string {
  return `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
}

export function memory(mebibytes: number): string {
  return `${count(mebibytes)} MiB`;
}

export const COSTS: Row = ['Wall time', 'CPU time', 'Peak memory'];

/** The cells under `COSTS`, each with its ratio to `base` if there is one. */
export function costs(measured: Measurement, base?: Measurement): Row {
  const ratio = (key: 'seconds' | 'cpuSeconds' | 'mebibytes'): string =>
    base ? ` (${times(measured[key] / base[key])})` : '';
  return [
    duration(measured.seconds) + ratio('seconds'),
    duration(measured.cpuSeconds) + ratio('cpuSeconds'),
    memory(measured.mebibytes) + ratio('mebibytes'),
  ];
}
