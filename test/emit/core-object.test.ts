import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from '@jest/globals';
import { ApiObject } from 'cdk8s';
import { k8s } from 'cdk8s-plus-28';
import { newChart, objectsIn } from '../../src/emit/chart.js';
import { addCoreObject, API_VERSIONS } from '../../src/emit/core-object.js';
import { toYaml } from '../../src/tree/yaml.js';

test.each(Object.entries(API_VERSIONS))('%s has the version that cdk8s-plus gives it', (kind, apiVersion) => {
  expect(k8s[`Kube${kind}`].GVK).toEqual({ apiVersion, kind });
});

test('every field that cdk8s-plus renames in these kinds is spelt back', () => {
  const library = readFileSync(createRequire(import.meta.url).resolve('cdk8s-plus-28/lib/imports/k8s.js'), 'utf8');
  const bodies = new Map(Array.from(library.matchAll(/^function toJson_(\w+)([^]*?)^\}/gm), ([, a, b]) => [a, b]));
  const types = new Set(Object.keys(API_VERSIONS).map((kind) => `Kube${kind}Props`));
  const renamed = new Set<string>();
  for (const type of types) {
    const body = bodies.get(type)!;
    for (const [, inner] of body.matchAll(/toJson_(\w+)/g)) types.add(inner);
    for (const [, json, prop] of body.matchAll(/^ +'([^']+)': .*?obj\.(\w+)/gm)) {
      if (json !== prop) renamed.add(`${prop}: '${json}';`);
    }
  }
  const [, listed] = /interface Spellings \{([^}]*)/.exec(readFileSync('src/emit/core-object.ts', 'utf8'))!;
  expect(listed.trim().split(/\n */)).toEqual([...renamed].sort());
});

test('it is an ApiObject, and gives the text that cdk8s-plus gives', () => {
  const metadata = { name: 'web', labels: {}, annotations: { a: undefined }, finalizers: [] };
  const [ours, theirs] = [newChart('a', 'shop'), newChart('b', 'shop')];
  addCoreObject(ours, 'Service', {
    metadata,
    spec: { clusterIP: 'None', type: undefined, selector: {}, ports: [{ port: 80, targetPort: 8080 }] },
  });
  new k8s.KubeService(theirs, 'web', {
    metadata,
    spec: { clusterIp: 'None', selector: {}, ports: [{ port: 80, targetPort: k8s.IntOrString.fromNumber(8080) }] },
  });
  expect(ours.node.children).toEqual([expect.any(ApiObject)]);
  expect(toYaml(objectsIn(ours))).toBe(toYaml(objectsIn(theirs)));
});
