import { k8s } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import { freeId } from '../../emit/chart.js';
import { writeRelease } from '../../emit/helm.js';
import { drawFile, type Layer } from '../../emit/layer.js';
import { NEVER_PRUNED } from '../../emit/objects.js';
import type { HelmProps } from '../../model/helm.js';
import { BROKER, OPERATOR, OPERATOR_LAYER } from './names.js';
import type { Member, SubmarinerMesh } from './resolve.js';
import { CREDENTIAL_VALUES, helmValuesOf } from './values.js';

export function chartOf({ props }: SubmarinerMesh, chart: string): Pick<HelmProps, 'repository' | 'chart' | 'version'> {
  const { repository = 'https://submariner-io.github.io/submariner-charts/charts', version = '0.24.1' } = props;
  return { repository, chart, version: version.replace(/^v/, '') };
}

function writeNamespace(scope: Construct, name: string, level: 'privileged' | 'restricted'): void {
  const labels = Object.fromEntries(
    ['enforce', 'warn', 'audit'].map((mode) => [`pod-security.kubernetes.io/${mode}`, level]),
  );
  new k8s.KubeNamespace(scope, freeId(scope), { metadata: { name, labels, annotations: NEVER_PRUNED } });
}

export function operatorLayer(mesh: SubmarinerMesh, member: Member): Layer {
  const metadata = { name: OPERATOR, namespace: OPERATOR, annotations: NEVER_PRUNED };
  const file = drawFile('operator.yaml', { place: { at: mesh } }, (scope) => {
    // The gateway and the route agent change the nodes' routes and packet filters.
    writeNamespace(scope, OPERATOR, 'privileged');
    writeRelease(scope, metadata, chartOf(mesh, OPERATOR), {
      // To retry an install, Flux uninstalls, which strands the Submariner object's finalizer without its operator.
      // So a slow image pull must not count as a failure.
      install: { disableWait: true },
      upgrade: { crds: 'CreateReplace', remediation: { retries: 3 } },
      values: helmValuesOf(mesh, member),
      valuesFrom: [...CREDENTIAL_VALUES],
    });
  });
  // The operator registers these when it first starts. They outlive it, so a failing release holds back no policy.
  const supplies = ['serviceexports.multicluster.x-k8s.io', 'serviceimports.multicluster.x-k8s.io'];
  return { ...OPERATOR_LAYER, files: [file], dependsOn: [], supplies, decrypts: false };
}

/** `isMeshed` says that the broker's cluster is in some mesh, whose own operator then keeps the CRDs that both install. */
export function brokerLayer(meshes: readonly SubmarinerMesh[], isMeshed: boolean): Layer {
  const files = meshes.map((mesh) => {
    const namespace = mesh.brokerNamespace;
    return drawFile(`${namespace}.yaml`, { place: { at: mesh, prop: ['broker'] } }, (scope) => {
      writeNamespace(scope, namespace, 'restricted');
      // Uninstalling it would revoke the token of every member.
      writeRelease(scope, { name: BROKER, namespace, annotations: NEVER_PRUNED }, chartOf(mesh, BROKER), {
        upgrade: { crds: isMeshed ? undefined : 'CreateReplace', remediation: { retries: 3 } },
      });
    });
  });
  return { section: 'platform', name: 'submariner-broker', files, dependsOn: [], decrypts: false };
}
