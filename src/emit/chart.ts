import { ApiObject, App, Chart, type ApiObjectMetadata } from 'cdk8s';
import type { Construct } from 'constructs';
import type { KubeObject } from './objects.js';

/** Each chart has an App to itself, because cdk8s walks the whole App for every chart. */
export function newChart(id: string, namespace: string | undefined): Chart {
  return new Chart(new App(), id, { namespace, disableResourceNameHashes: true });
}

/** Objects take their names from the fleet and never from their ids, so any free id will do. */
export function freeId(scope: Construct): string {
  return String(scope.node.children.length);
}

/** The JSON of every object below `chart`, in the order in which they were made. */
export function objectsIn(chart: Chart): KubeObject[] {
  return chart.node
    .findAll()
    .filter((construct): construct is ApiObject => ApiObject.isApiObject(construct))
    .map((object) => object.toJson() as KubeObject);
}

/** The fields that every kind has. Typed models of custom resources fit it. */
interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata?: ApiObjectMetadata;
  readonly spec?: unknown;
}

/**
 * A custom resource whose spec is written exactly as given. A plain ApiObject drops `null`, which in Helm values
 * removes a default, and fails on a key named `constructor`.
 */
export class CustomResource extends ApiObject {
  private readonly spec: unknown;

  constructor(scope: Construct, { apiVersion, kind, metadata, spec }: Manifest) {
    super(scope, freeId(scope), { apiVersion, kind, metadata });
    this.spec = spec;
  }

  override toJson(): KubeObject {
    return { ...(super.toJson() as KubeObject), ...(this.spec !== undefined && { spec: this.spec }) };
  }
}
