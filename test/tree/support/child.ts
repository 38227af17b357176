// Usage: child.ts OUT TREE_AS_JSON [KILL_BEFORE_PATH]. Publishes when stdin closes, and prints the codes it reported.
import { once } from 'node:events';
import { FACTS_FILE } from '../../../src/tree/facts.js';
import { publish } from '../../../src/tree/publish.js';
import { withSteps } from './steps.js';

const [outDir, files, fatalPath] = process.argv.slice(2);
const { [FACTS_FILE]: facts = '', ...tree } = JSON.parse(files);
const codes: string[] = [];

process.stderr.write('ready');
await once(process.stdin.resume(), 'end');
withSteps(
  ['renameSync'],
  (_step, _call, [, target]) => {
    if (fatalPath && String(target).endsWith(fatalPath)) process.kill(process.pid, 'SIGKILL');
  },
  () => publish({ tree: new Map(Object.entries(tree)), facts }, outDir, ({ code }) => codes.push(code)),
);
process.stdout.write(JSON.stringify(codes));
