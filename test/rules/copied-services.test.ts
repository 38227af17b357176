import { ruleCases } from './support/cases.js';
import { external, web, withManifest } from './support/sources.js';

const service = (name: string, port: string) =>
  `apiVersion: v1\nkind: Service\nmetadata: { name: ${name} }\nspec: { ports: [{ ${port} }] }\n`;

const POD = `---
apiVersion: v1
kind: Pod
metadata: { name: old, labels: { app: old } }
spec:
  securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
  containers:
    - name: old
      image: old:1
      ports: [{ name: http, containerPort: 8080 }]
      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
`;

const old = (props: string) => external(`manifests: './old.yaml', ${props}`);

ruleCases('service-port-in-flow', [
  [
    withManifest(
      service('old', 'port: 80, targetPort: 8080'),
      `${old('')}allow({ from: shop, to: old, ports: [«80→8080»] });`,
    ),
    '80 is a Service port in the manifests of "shop/old"',
    'to',
  ],
  [
    withManifest(
      service('old', 'port: 80, targetPort: http') + POD,
      old('ports: { http: { port: 80, «→targetPort: 8080» } }') + web('calls: [old]'),
    ),
    'Give the app the port { port: 80, targetPort: 8080 }',
    'old',
  ],
]);

ruleCases('unclear-address', [
  [
    withManifest(
      service('legacy', 'port: 80'),
      old(`ports: { http: 80 }, «→service: 'legacy'»`) + web('calls: [old], env: { OLD: old.address() }'),
    ),
    'names the Service "old", which its manifests do not hold',
    'manifests',
  ],
]);
