import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { app } from 'sitewright';
import { legacy } from './clusters.js';

const claim = (metadata: string) => `apiVersion: v1
kind: PersistentVolumeClaim
metadata: { ${metadata} }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
`;

const role = (metadata: string) => `apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: { ${metadata} }\n`;

const configMap = (name: string) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });

/** Kept as text, since Git would convert the line ends of files. */
export const MANIFESTS: Readonly<Record<string, string>> = {
  'wiki/deployment.yaml': `# Written by hand.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki
  labels: &labels
    app: wiki
spec:
  selector: { matchLabels: *labels }
  template:
    metadata:
      labels: { <<: *labels, tier: back }
    spec:
      serviceAccountName: wiki
      containers:
        - name: wiki
          image: registry.example/wiki:1.0
          args: ['\${HOME}', "$\${ESCAPED}", "on", "0o17"]
      volumes:
        - { name: keys, secret: { secretName: wiki, defaultMode: 0440 } }
---
`,
  'wiki/windows.yml': `\uFEFFapiVersion: v1
kind: ConfigMap
metadata:
  name: windows
  namespace: ""
data:
  run.sh: |
    echo "\${GREETING:-hello}"
    exit 0
`.replaceAll('\n', '\r\n'),
  'wiki/rbac/access rules.yaml': [
    'apiVersion: v1\nkind: ServiceAccount\nmetadata: { name: wiki }\n',
    role('name: "wiki:read(all)+[x]"'),
    role('name: wiki.a'),
    // As a regular expression, the name above would match this one too.
    role('name: wiki-a, namespace: default'),
    'apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: { name: wiki }\n',
    `apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: wiki }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: wiki.a }
subjects: [{ kind: ServiceAccount, name: wiki }]
`,
  ].join('---\n'),
  'wiki/storage.yaml': [
    claim('name: bare'),
    claim('name: annotated, annotations: { owner: wiki }'),
    claim('name: blank, annotations: null'),
    claim('name: placed, namespace: legacy'),
    claim('name: bare, namespace: operators, labels: { kustomize.toolkit.fluxcd.io/prune: enabled }'),
    `apiVersion: v1
kind: PersistentVolume
metadata: { name: wiki }
spec: { accessModes: [ReadWriteMany], capacity: { storage: 1Gi }, nfs: { server: nfs.example, path: /wiki } }
`,
    'apiVersion: v1\nkind: Namespace\nmetadata: { name: wiki-jobs }\n',
  ].join('---\n'),
  'wiki/pages.yaml': `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: pages.wiki.example }
spec:
  group: wiki.example
  scope: Namespaced
  names: { kind: Page, plural: pages }
  versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }]
---
apiVersion: wiki.example/v1
kind: Page
metadata: { name: home }
`,
  'wiki/list.yaml': `apiVersion: v1
kind: List
items:
  - ${JSON.stringify(configMap('listed'))}
  - ${JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMapList', items: [configMap('nested')] })}
`,
  'wiki/list.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [configMap('exported')] }, null, '\t'),
  'wiki/dump.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  creationTimestamp: "2030-01-01T00:00:00Z"
  managedFields: [{ manager: kubectl, operation: Update }]
  name: dumped
  namespace: legacy
  resourceVersion: "4711"
  uid: 0b5c1d7e-3f0a-4c57-9d55-6f1e2a7b8c90
`,
  'wiki/cloudbuild.yaml': JSON.stringify(configMap('named-like-ci')),
  'secret.sops.yaml': `apiVersion: v1
kind: Secret
metadata:
    name: wiki
stringData:
    token: ENC[AES256_GCM,data:c3RhbmQ=,iv:aW4=,tag:dGFn,type:str]
sops:
    lastmodified: "2030-01-01T00:00:00Z"
    mac: ENC[AES256_GCM,data:bWFj,iv:aW4=,tag:dGFn,type:str]
    encrypted_regex: ^(data|stringData)$
    version: 3.10.2
`,
};

/** `folder` holds `MANIFESTS`. */
export function wikiIn(folder: string) {
  return app({
    name: 'wiki',
    namespace: legacy,
    selector: { app: 'wiki' },
    defaultDeny: { ingress: true },
    manifests: [join(folder, 'wiki'), pathToFileURL(join(folder, 'secret.sops.yaml'))],
  });
}
