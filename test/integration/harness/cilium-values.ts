import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Ajv, type ValidateFunction } from 'ajv';
import { isPlainRecord, valueAt } from '../../../src/util/records.js';
import { filesUnder, isYaml, readYaml } from './files.js';
import { pathOf } from './judges.js';

interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema;
  items?: Schema;
  required?: string[];
}

const PEER: Schema = {
  type: 'object',
  properties: {
    name: { type: 'string' },
    enabled: { type: 'boolean' },
    address: { type: 'string' },
    ips: { type: 'array', items: { type: 'string' } },
    port: { type: 'integer' },
    tls: { type: 'object' },
  },
  required: ['port'],
};

/**
 * Keys that the chart's templates read but its schema lacks or leaves open. The schema is generated from the defaults
 * in values.yaml, so it misses whatever that file shows only in a comment. Add only keys found in a template.
 */
const READ_BY_TEMPLATES: Readonly<Record<string, Schema>> = {
  'clustermesh.config.clusters': { type: ['array', 'object'], items: PEER, additionalProperties: PEER },
  'dnsProxy.enableTransparentMode': { type: 'boolean' },
  egressMasqueradeInterfaces: { type: ['string', 'array'] },
  'l2announcements.leaseDuration': { type: 'string' },
  'l2announcements.leaseRenewDeadline': { type: 'string' },
  'l2announcements.leaseRetryPeriod': { type: 'string' },
  'loadBalancer.algorithm': { type: 'string' },
  'loadBalancer.dsrDispatch': { type: 'string' },
  'loadBalancer.mode': { type: 'string' },
  policyAuditMode: { type: 'boolean' },
};

/** Copied whole into a manifest. The schema lists the keys of such a map's default as if no other existed. */
const FREE_FORM =
  /^(\w*([aA]nnotations|[lL]abels|[rR]esources|[sS]ecurityContext)|affinity|nodeSelector|updateStrategy)$/;

let chart: { schema: Schema; validate: ValidateFunction } | undefined;

function loadChart(): { schema: Schema; validate: ValidateFunction } {
  const file = join(pathOf('upstream'), 'helm', 'cilium-1.20.0.values.schema.json');
  const schema: Schema = JSON.parse(readFileSync(file, 'utf8'));
  for (const [path, addition] of Object.entries(READ_BY_TEMPLATES)) {
    const keys = path.split('.');
    const parent = valueAt(schema, ...keys.slice(0, -1).flatMap((key) => ['properties', key]), 'properties');
    Object.assign(parent as object, { [keys.at(-1) as string]: addition });
  }
  return { schema, validate: new Ajv({ allErrors: true, strict: false }).compile(schema) };
}

function* unknownKeys(value: unknown, schema: Schema | undefined, path: readonly string[]): Generator<string> {
  if (!schema) return;
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* unknownKeys(item, schema.items, [...path, String(index)]);
  } else if (isPlainRecord(value) && (schema.properties || schema.additionalProperties)) {
    for (const [key, child] of Object.entries(value)) {
      const known = (valueAt(schema.properties, key) as Schema | undefined) ?? schema.additionalProperties;
      if (!known) yield [...path, key].join('.');
      else if (!FREE_FORM.test(key)) yield* unknownKeys(child, known, [...path, key]);
    }
  }
}

/** What is wrong with Helm values for Cilium 1.20. Unknown keys count: the chart ignores them without a word. */
export function ciliumValuesProblems(values: unknown): string[] {
  const { schema, validate } = (chart ??= loadChart());
  const errors = validate(values) ? [] : (validate.errors ?? []);
  return [
    ...errors.map(
      ({ instancePath, message }) => `${instancePath.slice(1).replaceAll('/', '.') || 'values'} ${message}`,
    ),
    ...[...unknownKeys(values, schema, [])].map((path) => `${path} is not a key of the chart`),
  ];
}

/** Checks a cluster's Cilium release, if it has one, and that the install by hand before Flux uses the same values. */
export function ciliumReleaseProblems(clusterFolder: string): string[] {
  const component = join(clusterFolder, 'platform', 'cilium');
  const bootstrap = join(clusterFolder, 'bootstrap', 'cilium-values.yaml');
  if (!existsSync(component) && !existsSync(bootstrap)) return [];

  const release = filesUnder(component)
    .filter(isYaml)
    .flatMap(readYaml)
    .find((object) => valueAt(object, 'kind') === 'HelmRelease' && valueAt(object, 'metadata', 'name') === 'cilium');
  if (!release) return ['platform/cilium has no HelmRelease named cilium'];

  const values = valueAt(release, 'spec', 'values');
  const problems = ciliumValuesProblems(values);
  if (!existsSync(bootstrap)) return [...problems, 'bootstrap/cilium-values.yaml is missing'];
  if (isDeepStrictEqual(readYaml(bootstrap), [values])) return problems;
  return [...problems, 'bootstrap/cilium-values.yaml differs from the values of the HelmRelease'];
}
