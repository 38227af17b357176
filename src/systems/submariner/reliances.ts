import { quote } from '../../diagnostics/wording.js';
import type { PlatformParts } from '../../plan/platform.js';
import type { SubmarinerMesh } from './resolve.js';

/** Every member learns of the others' gateways and Services through the broker. */
export function reliancesIn(meshes: readonly SubmarinerMesh[]): PlatformParts {
  return new Map(
    meshes.flatMap((mesh) => {
      const { broker: on, name, members } = mesh;
      if (!on) return [];
      const place = { at: mesh, prop: ['broker'] };
      const reliances = [
        { on, place, what: `the broker of the mesh ${quote(name)}`, hint: 'Make a permanent cluster the broker.' },
      ];
      return members.map((member) => [member, { reliances }] as const);
    }),
  );
}
