import { beforeAll, expect, test } from '@jest/globals';
import { succeeded, useApiServer } from '../integration/harness/api-server.js';
import { describeWithJudges } from '../integration/harness/judges.js';
import { Kinds } from '../integration/harness/kinds.js';
import type { Json } from '../support/compile.js';
import { UPDATES } from './updates.js';

describeWithJudges('the fields that are taken for immutable', ['etcd', 'kube-apiserver'], () => {
  const server = useApiServer();
  const kinds = new Kinds(server);
  let count = 0;
  beforeAll(() => server.createNamespace('shop'));

  test.each(UPDATES)('%s is %s', async (_, verdict, before, after) => {
    const name = `case-${count++}`;
    const apply = async (object: Json) => {
      const named = { ...object, metadata: { ...object.metadata, name } };
      return server.apply((await kinds.resourceOf(named))!.pathOf(named), named);
    };
    succeeded(await apply(before));
    const { ok, body, message } = await apply(after);
    // A headless Service that is applied without "None" is not refused, and stays headless.
    const isIgnored = ok && (body as Json).spec?.clusterIP === 'None' && after.spec.clusterIP !== 'None';
    if (verdict === 'free') expect([message, isIgnored]).toEqual(['', false]);
    else if (!isIgnored) expect(message).toMatch(/immutable|forbidden|(may not|cannot) (be )?change|as indicated by/i);
  });
});
