import { expect, test } from 'vitest';
import { environment, fn } from '../../../test/support/fission.ts';
import { environmentMarks } from '../../cluster/annotations.ts';
import { Manifests } from './manifests.ts';

test('keeparchive holds for an image that has its own host, and not for a built-in one', () => {
  const manifests = new Manifests({
    settings: {},
    archives: { currentUrl: () => undefined },
    access: { variablesOf: () => ({}) },
  });
  const own = environment('a', 'go', { keeparchive: true, runtime: { image: 'fission/go-env' } });
  const annotations = environmentMarks.write({ builtInHost: true });
  const builtIn = { ...own, metadata: { ...own.metadata, annotations } };
  const keeps = (each) =>
    manifests.specializeRequest({ namespace: { name: 'a' }, fn: fn('a', 'f'), environment: each }).FetchReq
      .keeparchive;
  expect([keeps(own), keeps(builtIn)]).toEqual([true, false]);
});
