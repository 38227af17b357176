import { ApiObject, Chart, Cron, JsonPatch, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { app, namespace } from 'sitewright';
import { alpha, image, plain, shop } from './clusters.js';

/** Stock cdk8s-plus pods pass `baseline` but not `restricted`. */
export const stock = namespace({
  name: 'stock',
  clusters: [alpha, plain],
  podSecurity: { enforce: 'baseline' },
  constructs(scope, { cluster }) {
    const account = new kplus.ServiceAccount(scope, 'account');
    const role = new kplus.Role(scope, 'role');
    role.allowRead(kplus.ApiResource.PODS);
    role.bind(account);
    new kplus.ClusterRole(scope, 'viewer').allowRead(kplus.ApiResource.NAMESPACES);

    const server = new kplus.Deployment(scope, 'server', { serviceAccount: account });
    const container = server.addContainer({ image, portNumber: 8080 });
    const settings = new kplus.ConfigMap(scope, 'settings', { data: { cluster } });
    const claim = new kplus.PersistentVolumeClaim(scope, 'data', {
      storage: Size.gibibytes(1),
      accessModes: [kplus.PersistentVolumeAccessMode.READ_WRITE_ONCE],
    });
    container.mount('/settings', kplus.Volume.fromConfigMap(scope, 'settings-volume', settings));
    container.mount('/data', kplus.Volume.fromPersistentVolumeClaim(scope, 'data-volume', claim));
    server.exposeViaIngress('/');
    ApiObject.of(server).addJsonPatch(JsonPatch.add('/spec/revisionHistoryLimit', 1));

    new kplus.CronJob(new Chart(scope, 'nested', { disableResourceNameHashes: true }), 'tidy', {
      schedule: Cron.daily(),
      containers: [{ image }],
    });
  },
});

export const scaled = app({
  name: 'scaled',
  namespace: shop,
  image,
  constructs(scope, { app = '', selector }) {
    new kplus.k8s.KubeHorizontalPodAutoscalerV2(scope, 'autoscaler', {
      spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: app }, maxReplicas: 5 },
    });
    new kplus.k8s.KubePodDisruptionBudget(scope, 'budget', {
      spec: { selector: { matchLabels: selector }, minAvailable: kplus.k8s.IntOrString.fromNumber(1) },
    });
  },
});
