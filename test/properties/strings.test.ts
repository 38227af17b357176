import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { loadAll, YAML11_SCHEMA } from 'js-yaml';
import { allow, app, cilium, cluster, fleet, namespace, text } from 'sitewright';
import { compile } from '../../src/compile.js';
import { Output, TODAY, type Json } from '../support/compile.js';
import { image } from '../support/fleet.js';
import { lab, REASONS } from '../support/policies.js';
import { runs } from './runs.js';

// prettier-ignore
const AWKWARD = [
  '', ' ', '\t', '\n', '\r', '\r\n', '\n\n', '\0', '\x1B', '\x7F', '\x85', '\xA0', '\u2028', '\uFEFF', '\uD800', '😀',
  'on', 'No', 'null', '~', '010', '0x1F', '1e3', '1_000', '1:30', '.inf', '2030-01-01', '=', '<<',
  '---', '...', '- ', ': ', ' #', '|', '>', '&a', '*a', '!!str', '%', '{', '[', '"', "'", '\\', '\\u0000',
  '$(A)', '$$', '${A}', '$&', '{{ .Values }}', '${Token[TOKEN.0]}', '__proto__', 'constructor', 'toJSON', 'resolve',
];

const anyString = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc.string({ unit: fc.constantFrom(...AWKWARD, 'a', 'word '), maxLength: 6 }),
  fc.string({ unit: 'binary' }),
  fc.string({ unit: 'binary-ascii' }),
  fc.string({ unit: 'grapheme' }),
);

/** What may stand between a string and the cluster. Nothing else about these fleets is wrong. */
const REFUSALS = ['invalid-prop', 'unsupported-text', 'altered-text'];

/** Kubernetes reads YAML 1.1, in which more plain words are not text than in 1.2. */
class AsKubernetesReads extends Output {
  override documents(path: string): Json[] {
    return loadAll(this.text(path), { schema: YAML11_SCHEMA });
  }
}

/** Most strings must get through, or refusing them all would pass. */
function checkStrings(declare: (value: string) => object, check: (output: Output, value: string) => void): void {
  const settings = runs(60);
  let carried = 0;
  fc.assert(
    fc.property(anyString, (value) => {
      const root = fleet({ name: 'strings', include: [declare(value)] });
      const { diagnostics, output } = compile(root, { today: TODAY, expiry: 'error' });
      expect(diagnostics.filter(({ code }) => !REFUSALS.includes(code))).toEqual([]);
      if (!output) return;
      check(new AsKubernetesReads(output.tree, diagnostics), value);
      carried += 1;
    }),
    settings,
  );
  expect(carried).toBeGreaterThan(settings.numRuns * 0.6);
}

const tools = namespace({ name: 'tools', clusters: [lab] });
const web = { name: 'web', namespace: tools, image };
const podOf = (output: Output) => output.find('lab', 'Deployment', 'tools/web').spec.template;

test('variables, commands and arguments come back unchanged', () => {
  checkStrings(
    (value) => app({ ...web, env: { A: value, B: text`${value}` }, command: [value], args: [value, value] }),
    (output, value) => {
      const [{ env, command, args }] = podOf(output).spec.containers;
      expect({ env, command, args }).toEqual({
        env: ['A', 'B'].map((name) => ({ name, value })),
        command: [value],
        args: [value, value],
      });
    },
  );
});

test('files come back unchanged, as text or as base64', () => {
  checkStrings(
    (value) => app({ ...web, volumes: { conf: { mountPath: '/conf', files: { a: value } } } }),
    (output, value) => {
      const { data, binaryData } = output.find('lab', 'ConfigMap', 'tools/web-conf');
      expect(data ? data.a : Buffer.from(binaryData.a, 'base64').toString()).toBe(value);
    },
  );
});

test('annotations come back unchanged', () => {
  checkStrings(
    (value) => {
      const annotations = { note: value };
      const own = namespace({ name: 'tools', clusters: [lab], annotations });
      return app({ ...web, namespace: own, podAnnotations: annotations, serviceAccount: { annotations } });
    },
    (output, value) => {
      const objects = [
        podOf(output),
        ...output.objects('lab', 'Namespace'),
        ...output.objects('lab', 'ServiceAccount'),
      ];
      expect(objects.map(({ metadata }) => metadata.annotations.note)).toEqual([value, value, value]);
    },
  );
});

/** The string as a value, in a list, and as a key at two depths. */
const valuesWith = (value: string): Json => ({ own: { a: value, b: [value], c: { [value]: { [value]: null } } } });

test('Helm values and their keys come back unchanged', () => {
  checkStrings(
    (value) => {
      const helm = {
        repository: 'https://charts.example.org',
        chart: 'web',
        version: '1.0.0',
        values: valuesWith(value),
      };
      return app({ name: 'web', namespace: tools, selector: { app: 'web' }, helm });
    },
    (output, value) => {
      const { values } = output.find('lab', 'HelmRelease', 'tools/web').spec;
      expect(JSON.stringify(values)).toBe(JSON.stringify(valuesWith(value)));
    },
  );
});

test('Cilium’s values come back unchanged, in the release and in the bootstrap file', () => {
  checkStrings(
    (value) => {
      const cni = cilium({ version: '1.19.6', kubeProxyReplacement: false, values: valuesWith(value) });
      return cluster({ name: 'own', kubernetes: '1.34.3', podCidr: '10.1.0.0/16', cni });
    },
    (output, value) => {
      const { values } = output.find('own', 'HelmRelease', 'kube-system/cilium').spec;
      for (const { own } of [values, ...output.documents('own/bootstrap/cilium-values.yaml')]) {
        expect(JSON.stringify({ own })).toBe(JSON.stringify(valuesWith(value)));
      }
    },
  );
});

test('a reason comes back whole, but for its outer spaces, with later lines indented and unseen characters spelt out', () => {
  const unescaped = (shown: string) =>
    shown.replace(/\\u([0-9a-f]{4})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  checkStrings(
    (reason) => allow({ from: tools, to: tools, ports: 1, reason }),
    (output, reason) => {
      const { annotations } = output.find('lab', 'NetworkPolicy', 'tools/allow-namespace').metadata;
      const [from, to, ...others] = annotations[REASONS].split(/\n(?! {2})/);
      const meant = unescaped(reason.trim().replaceAll('\r\n', '\n'));
      expect([from, to].map((line) => unescaped(line.replaceAll('\n  ', '\n')))).toEqual([
        `from lab/tools/* on TCP/1: ${meant}`,
        `to lab/tools/* on TCP/1: ${meant}`,
      ]);
      expect(others).toEqual(['']);
    },
  );
});
