import { k8s } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import type { Instance } from '../../plan/types.js';
import { freeId } from '../chart.js';
import { writeHeadlessService } from '../services.js';
import { podTemplate, type PodParts } from './pod.js';
import { Volumes } from './volumes.js';

/**
 * Kubernetes' defaults are spelt out so that Flux owns them. Left to the API server, they would outlive a change to
 * Recreate, which refuses them.
 */
const ROLLING: k8s.DeploymentStrategy = {
  type: 'RollingUpdate',
  rollingUpdate: { maxSurge: k8s.IntOrString.fromString('25%'), maxUnavailable: k8s.IntOrString.fromString('25%') },
};

function writeController(scope: Construct, instance: Instance, parts: PodParts): void {
  const { app, props } = instance;
  const metadata = { name: app.name, labels: { ...props.labels, ...app.selector } };
  const template = podTemplate(instance, parts);
  const pods = { selector: { matchLabels: app.selector }, template };
  const { replicas, schedule = '', timeZone, concurrencyPolicy = 'Forbid' } = props;
  switch (props.kind ?? 'Deployment') {
    case 'Deployment': {
      const strategy = parts.volumes.hasSingleWriter() ? { type: 'Recreate' } : ROLLING;
      new k8s.KubeDeployment(scope, freeId(scope), { metadata, spec: { ...pods, replicas, strategy } });
      break;
    }
    case 'StatefulSet': {
      const serviceName = writeHeadlessService(scope, app);
      const spec = { ...pods, replicas, serviceName, volumeClaimTemplates: parts.volumes.claimTemplates() };
      new k8s.KubeStatefulSet(scope, freeId(scope), { metadata, spec });
      break;
    }
    case 'DaemonSet':
      new k8s.KubeDaemonSet(scope, freeId(scope), { metadata, spec: pods });
      break;
    case 'CronJob': {
      const spec = { schedule, timeZone, concurrencyPolicy, jobTemplate: { spec: { template } } };
      new k8s.KubeCronJob(scope, freeId(scope), { metadata, spec });
    }
  }
}

/** Everything of an `image` app but its Service and its policy. */
export function writeWorkload(scope: Construct, instance: Instance, parts: Omit<PodParts, 'volumes'>): void {
  const { app, props } = instance;
  const metadata = { name: app.name, labels: app.selector };
  const volumes = new Volumes(instance, parts.textOf);
  new k8s.KubeServiceAccount(scope, freeId(scope), {
    metadata: { ...metadata, annotations: props.serviceAccount?.annotations },
    automountServiceAccountToken: false,
  });
  volumes.write(scope);
  writeController(scope, instance, { ...parts, volumes });
  if ((props.replicas ?? 1) < 2) return;
  // One pod may always go, and an unhealthy one never counts against that, so a drain is slowed but not blocked.
  const budget = { maxUnavailable: k8s.IntOrString.fromNumber(1), unhealthyPodEvictionPolicy: 'AlwaysAllow' };
  new k8s.KubePodDisruptionBudget(scope, freeId(scope), {
    metadata,
    spec: { ...budget, selector: { matchLabels: app.selector } },
  });
}
