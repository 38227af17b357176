import type { HelmValues } from '../../model/helm.js';

/** Values that follow from the fleet, which the user's own may not contradict. */
export interface Setting {
  readonly values: HelmValues;
  /** What to change instead. */
  readonly hint: string;
  /** True for what holds anyway, and need not be written. */
  readonly isChartDefault?: boolean;
}

/** A default of the chart that the fleet cannot do without. */
export function relied(values: HelmValues, hint: string): Setting {
  return { values, hint, isChartDefault: true };
}

export function when(condition: unknown, setting: Setting): Setting[] {
  return condition ? [setting] : [];
}
