import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Subject } from '../diagnostics/rule.js';
import type { Plan } from '../plan/types.js';
import { asWritten } from '../tree/records.js';
import type { Publication, Tree } from '../tree/tree.js';
import type { Counts } from './counts.js';
import { copyOutline } from './outline.js';
import type { Message } from './reading-ahead.js';
import { verifyRules } from './rules.js';
import { alteredClusters, summaryOf } from './summary.js';
import type { Verification } from './verify.js';

/** Below this, starting a thread costs about what it saves. */
const FEWEST_INSTANCES = 1000;

/** A message is one block of memory on its way. */
const FILES_PER_MESSAGE = 500;

/** Whether verification is bound to have something to say, which only the main thread can word. */
function expectsFindings(plan: Plan, declarations: Iterable<Subject>): boolean {
  return (
    plan.meshes.some(({ addresses }) => addresses) ||
    alteredClusters(plan).length > 0 ||
    [...declarations].some(({ waivers }) => waivers && verifyRules.some(({ code }) => waivers.has(code)))
  );
}

/**
 * Verifies a large tree on another thread, which reads each cluster while the next is made. It runs the same `Judge`,
 * and answers only if that finds no fault. At a fault or any obstacle it gives up, and the run verifies as usual.
 */
export class FastTrack {
  private readonly thread = new Worker(new URL('../verify/judge-thread.js', import.meta.url), { execArgv: [] });
  private readonly sent = new Map<string, string | Uint8Array>();
  private hasEnded = false;

  private readonly answer = new Promise<Counts | undefined>((settle) => {
    this.thread.once('message', settle);
    this.thread.on('error', () => undefined);
    this.thread.once('exit', () => settle(undefined));
  });

  private constructor(private readonly plan: Plan) {}

  /** Undefined where it would gain nothing. */
  static open(plan: Plan, declarations: Iterable<Subject>): FastTrack | undefined {
    const isWorthIt = plan.instances.length >= FEWEST_INSTANCES && availableParallelism() > 1;
    return isWorthIt && !expectsFindings(plan, declarations) ? new FastTrack(plan) : undefined;
  }

  get isRunning(): boolean {
    return !this.hasEnded;
  }

  /** Hands over a part of the tree. */
  readAhead(write: () => Tree): void {
    this.attempt(() => this.send(write()));
  }

  /** Hands over whatever the thread lacks of the whole tree, and sets it judging. Gives what `write` gave. */
  judge<Written extends Publication>(write: () => Written): Written | undefined {
    return this.attempt(() => {
      const written = write();
      const files = asWritten(written);
      this.send(files);
      this.post({ outline: copyOutline(this.plan), size: files.size });
      return written;
    });
  }

  /** Undefined unless the tree has verified, with nothing to report. */
  async verification(): Promise<Verification | undefined> {
    const counts = this.hasEnded ? undefined : await this.answer;
    this.end();
    return counts && { verified: summaryOf(this.plan, counts, 0, []) };
  }

  end(): void {
    this.hasEnded = true;
    void this.thread.terminate();
  }

  /** The objects are not checked yet, so writing them may throw. If that is a bug, the usual order meets it again. */
  private attempt<Result>(step: () => Result): Result | undefined {
    try {
      return this.hasEnded ? undefined : step();
    } catch {
      return void this.end();
    }
  }

  private send(tree: Tree): void {
    const files = [...tree].filter(([path, content]) => this.sent.get(path) !== content);
    for (const [path, content] of files) this.sent.set(path, content);
    for (let start = 0; start < files.length; start += FILES_PER_MESSAGE) {
      this.post({ files: files.slice(start, start + FILES_PER_MESSAGE) });
    }
  }

  private post(message: Message): void {
    this.thread.postMessage(message);
  }
}
