import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import type { ApiServer } from './api-server.js';
import { pathOf } from './judges.js';

/** Runs kubectl against `server` alone, and gives what it prints. Its cache goes with the server's folder. */
export async function kubectl(server: ApiServer, args: readonly string[], input?: string | object): Promise<string> {
  const kubeconfig = server.kubeconfig();
  const env = { KUBECONFIG: kubeconfig, HOME: dirname(kubeconfig) };
  const running = promisify(execFile)(pathOf('kubectl'), args, { env, maxBuffer: 1 << 28 });
  running.child.stdin?.end(typeof input === 'object' ? JSON.stringify(input) : input);
  return (await running).stdout;
}
