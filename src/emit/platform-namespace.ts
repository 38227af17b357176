import type { Construct } from 'constructs';
import type { PodSecurityLevel } from '../model/namespace.js';
import { addCoreObject } from './core-object.js';
import { NEVER_PRUNED } from './objects.js';

/** A system's own namespace, which has no default deny. */
export function writePlatformNamespace(scope: Construct, name: string, level: PodSecurityLevel): void {
  const labels = Object.fromEntries(
    ['enforce', 'warn', 'audit'].map((mode) => [`pod-security.kubernetes.io/${mode}`, level]),
  );
  addCoreObject(scope, 'Namespace', { metadata: { name, labels, annotations: NEVER_PRUNED } });
}
