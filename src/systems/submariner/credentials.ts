import { commands } from '../../emit/bootstrap/markdown.js';
import { chartWords, CLIENT_SIDE_APPLY } from '../../emit/bootstrap/helm.js';
import type { Step } from '../../emit/system.js';
import { chartOf } from './layers.js';
import { BROKER, CREDENTIALS, OPERATOR } from './names.js';
import type { SubmarinerMesh } from './resolve.js';
import { CREDENTIAL_KEYS } from './values.js';

// These steps come before Flux, because no namespace with an export is applied until the operator has run once.

function pathIn({ name }: SubmarinerMesh, file?: string): string {
  return `"$SECRETS/${name}.submariner${file === undefined ? '' : `/${file}`}"`;
}

export function brokerStep(mesh: SubmarinerMesh): Step {
  const chart = chartOf(mesh, BROKER);
  const [namespace, secret] = [`--namespace ${mesh.brokerNamespace}`, `secret/${BROKER}-client-token`];
  const [ca, token, psk] = ['ca', 'token', 'psk'].map((file) => pathIn(mesh, file));
  return {
    title: `Install the broker of ${mesh.name}`,
    body: [
      `Do this before any member. It runs no pods, and Flux then adopts the release. Every member must reach \`${mesh.broker?.props.apiEndpoint}\`.`,
      commands(
        `helm upgrade --install ${BROKER} ${chartWords(chart)} --version ${chart.version} \\`,
        `  ${CLIENT_SIDE_APPLY} \\`,
        `  ${namespace} --create-namespace`,
      ),
      "Save what the members need: the broker's CA, which stays in base64, and its token. If another CA signs the certificate at that address, put that one in the file, as one line of base64. The last line makes the tunnels' key, unless it exists. If the mesh is live, keep its key: a member's steps say how to copy it.",
      commands(
        `kubectl ${namespace} wait ${secret} --for=jsonpath='{.data.token}' && (`,
        `  umask 077 && mkdir -p ${pathIn(mesh)} &&`,
        `  kubectl ${namespace} get ${secret} --output=jsonpath='{.data.ca\\.crt}' > ${ca} &&`,
        `  kubectl ${namespace} get ${secret} --output=go-template='{{base64decode .data.token}}' > ${token} &&`,
        `  { test -s ${psk} || openssl rand -base64 48 | tr -d '\\r\\n' > ${psk}; }`,
        ')',
      ),
    ],
  };
}

export function credentialsStep(mesh: SubmarinerMesh): Step {
  const kubectl = `kubectl --namespace ${OPERATOR}`;
  const apply = '--dry-run=client --output=yaml | kubectl apply --server-side --force-conflicts --filename=-';
  return {
    title: 'Store the credentials of the mesh',
    body: [
      `The broker's step, in \`${mesh.broker?.name}\`, saves them. If the mesh is live and you lack the files, set \`MEMBER\` to the context of a cluster that has joined, and copy them from there.`,
      commands(
        `test -z "\${MEMBER-}" || (umask 077 && mkdir -p ${pathIn(mesh)} && for key in ${CREDENTIAL_KEYS.join(' ')}; do`,
        `  value=$(${kubectl} --context "$MEMBER" get secret ${CREDENTIALS} --output=go-template="{{base64decode .data.$key}}") &&`,
        `  printf %s "$value" > ${pathIn(mesh, '$key')} || exit`,
        'done)',
      ),
      'Flux hands them to the chart as `--set` would, so no file may hold a comma or a line feed. An empty key would be taken as it is, hence the tests.',
      commands(
        `kubectl create namespace ${OPERATOR} ${apply}`,
        ...CREDENTIAL_KEYS.map((key) => `test -s ${pathIn(mesh, key)} &&`),
        `${kubectl} create secret generic ${CREDENTIALS} --from-file=${pathIn(mesh)} \\`,
        `  ${apply} ||`,
        `  { echo 'The credentials were not stored.' >&2; false; }`,
      ),
    ],
  };
}
