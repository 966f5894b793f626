import { expect, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { labels } from '../../src/cluster/markers.ts';
import { FindTenantsDocument } from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { kubectl } from '../support/cluster/control.ts';
import { invalidSelectors, labelled, selections } from '../support/label-selectors.ts';
import { startServer } from '../support/server.ts';

test('a selector gives the tenants that the API server gives, and is refused where it is refused there', async () => {
  const { admin, cluster } = await startServer();
  const stem = uniqueName('selected');
  for (const [name, given] of Object.entries(labelled)) {
    const metadata = { name: `${stem}-${name}`, labels: { ...given, [labels.managed]: 'true' } };
    await cluster.create(kinds.namespace, { metadata });
  }
  const lettersOf = (names: string[]) =>
    names.flatMap((name) => (name.startsWith(stem) ? name.slice(-1) : [])).join('');

  async function ours(labelSelector: string): Promise<string> {
    const { data, errors } = await admin.raw(FindTenantsDocument, { labelSelector });
    return errors ? errors[0].extensions.code : lettersOf(data.namespaces.nodes.map(({ name }) => name));
  }
  // With --raw, it is the server that reads the selector, and not kubectl.
  const theirs = (labelSelector: string): Promise<string> =>
    kubectl(['get', '--raw', `/api/v1/namespaces?${new URLSearchParams({ labelSelector })}`]).then(
      (list) => lettersOf(JSON.parse(list).items.map(({ metadata }) => metadata.name)),
      ({ message }) => (message.includes('BadRequest') ? 'INVALID' : message),
    );

  await expect.poll(() => ours('')).toBe('abcdef');
  const cases = [
    ...selections,
    [`kubernetes.io/metadata.name in (${stem}-b,${stem}-f)`, 'bf'],
    ...invalidSelectors.map((selector) => [selector, 'INVALID']),
  ];
  for (const [selector, answer] of cases)
    expect.soft(await Promise.all([ours(selector), theirs(selector)]), selector).toEqual([answer, answer]);
});
