// The least that any generator must do: start, hold the objects, and write each file. Arguments: TREE.json OUT
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ParsedTree } from '../tree.js';

const [input = '', out = ''] = process.argv.slice(2);
const tree = JSON.parse(readFileSync(input, 'utf8')) as ParsedTree;

for (const folder of new Set(Object.keys(tree).map(dirname))) mkdirSync(join(out, folder), { recursive: true });
for (const [path, content] of Object.entries(tree)) {
  writeFileSync(join(out, path), typeof content === 'string' ? content : JSON.stringify(content));
}
