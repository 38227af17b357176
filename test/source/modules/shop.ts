import { allow, app, world } from 'sitewright';
import { east, image, shop, west } from '../../support/fleet.js';

export const db = app({ name: 'db', namespace: shop, image, ports: { sql: 5432 } });
export const web = app({ name: 'web', namespace: shop, image, ports: { http: 8080 }, calls: [db] });
export const flows = { outside: [allow({ from: world(), to: web })] };

// What else a module exports is no concern of the fleet's, even where it looks like the props of a declaration.
export const name = 'shop';
export const clusters = [east, west];
export const sql = db.port('sql');
export const region = undefined;
export function helper(): void {}
