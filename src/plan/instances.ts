import { directionsOf, OPEN } from './namespaces.js';
import { overridden } from './overrides.js';
import type { App, Instance } from './types.js';

export function instancesOf(app: App): Instance[] {
  return app.clusters.map((cluster) => {
    const overrides = app.overrides.filter(({ clusters }) => clusters.includes(cluster));
    const props = overridden(
      app.props,
      overrides.map(({ override }) => override),
    );
    const wanted = directionsOf(props.defaultDeny, OPEN);
    const { denies } = app.namespace;
    const isolates = { ingress: wanted.ingress && !denies.ingress, egress: wanted.egress && !denies.egress };
    return { app, cluster, props, isolates };
  });
}
