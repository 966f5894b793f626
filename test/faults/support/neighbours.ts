import { expect } from 'vitest';
import * as op from '../../generated/operations.ts';
import { answering } from '../../support/api.ts';
import { steadyCalls } from '../../support/gate.ts';
import { startObservedServer } from './observed-server.ts';

/** A server with a tenant that the test makes misbehave, and a quiet one that is called all the while. */
export async function besideQuietTenant(settings: Record<string, string> = {}) {
  const server = await startObservedServer(settings);
  const { admin } = server;
  const namespace = 'unruly';
  await Promise.all([namespace, 'quiet'].map((name) => admin.onboard(name)));
  const quiet = await admin.deploy({
    namespace: 'quiet',
    name: 'f',
    code: answering('globalThis.id ??= Math.random()'),
  });
  const steady = steadyCalls(quiet.url, 1, 20);
  const answered = (count: number) => expect.poll(() => steady.answers.length).toBeGreaterThan(count);
  await answered(0);

  return {
    server,
    deploy: (name: string, code: string, more: Partial<op.CreateFunctionInput> = {}) =>
      admin.deploy({ namespace, name, code, ...more }),
    setTimeoutOf: (name: string, timeoutSeconds: number) =>
      admin.change(op.UpdateFunctionDocument, { namespace, name, timeoutSeconds }),
    async logOf(name: string): Promise<string> {
      const { logs } = await admin.send(op.LogsDocument, { namespace, name });
      return logs.map(({ text }) => text).join('\n');
    },
    /** Every call has succeeded, and on one and the same instance. */
    async expectQuietUnharmed(): Promise<void> {
      await answered(steady.answers.length);
      const answers = new Set((await steady.stop()).map(({ status, body }) => `${status} ${body}`));
      expect([...answers]).toEqual([expect.stringMatching(/^200 /)]);
    },
  };
}
