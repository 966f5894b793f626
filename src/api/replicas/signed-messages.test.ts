import { expect, test } from 'vitest';
import { Installation } from '../../cluster/installation.ts';
import { SignedMessages } from './signed-messages.ts';

test('a replica that has yet to read the signing key gets no answer, and no error', async () => {
  const unread = new Installation({}, {}, 'tenantry');
  const messages = new SignedMessages(unread, 'report', () => ({}));
  expect(await messages.send('http://127.0.0.1:9', {})).toBeUndefined();
});
