import type { Access } from '../../src/analysis/sets/access.js';
import { PROBES, type Probe } from './flows/oracle.js';

function isOn({ protocol, port }: Probe, names: readonly string[]): boolean {
  return names.some((name) => {
    const [own, first, last = first] = name.split(/[/-]/);
    return name === 'all' || (own === protocol && port >= Number(first) && port <= Number(last));
  });
}

/** `kind` is as it is printed. What is left of a port after some requests may be any request. */
function isOfKind({ method, path }: Probe, kind: string): boolean {
  if (kind === 'all other requests') return true;
  return kind.split(' that is also ').every((part) => {
    const [wantedMethod, wantedPath] = part.split(' ');
    return ['*', method].includes(wantedMethod) && ['*', path].includes(wantedPath);
  });
}

const passing = new Map<Access, string[]>();

/** The names of the probes that pass, judged by what a user is shown of the access. */
export function passesIn(access: Access): string[] {
  if (!passing.has(access)) {
    const { portNames, http } = access;
    const passes = (probe: Probe) => {
      const kinds = http.flatMap(({ ports, requests }) => (isOn(probe, ports) ? requests : []));
      return isOn(probe, portNames) && (kinds.length === 0 || kinds.some((kind) => isOfKind(probe, kind)));
    };
    passing.set(
      access,
      PROBES.filter(passes).map(({ name }) => name),
    );
  }
  return passing.get(access)!;
}
