// The operations that faults cut short. Each works on a tenant of its own, and on its function `f`.
import { randomBytes } from 'node:crypto';
import * as op from '../../generated/operations.ts';
import { type Api, answering } from '../../support/api.ts';
import { builtBy, zipped } from '../../support/builds.ts';

export interface Operation {
  name: string;
  prepare(api: Api, namespace: string): Promise<unknown>;
  /** Resolves to the user errors. */
  send(api: Api, namespace: string): Promise<op.ErrorsFragment[]>;
  /** Whether it goes on after its answer. */
  builds?: true;
  /** How it is refused if it has been done already. */
  whenRepeated?: op.UserErrorCode;
}

/** Random, so that even zipped it is too large for a literal and goes to the archive store. */
const ballast = randomBytes(300_000);

export const inline = (word: string) => ({ code: answering(`'${word}'`) });
export const archive = (word: string) => zipped({ 'index.js': inline(word).code, ballast });
export const source = (word: string) =>
  builtBy(
    `require('node:fs').writeFileSync('ballast', require('node:crypto').randomBytes(${ballast.length}))`,
    inline(word).code,
  );

const onboarded = (api: Api, namespace: string) => api.onboard(namespace);

const deployed =
  (code: object, ...more: Operation['prepare'][]) =>
  async (api: Api, namespace: string) => {
    await api.onboard(namespace);
    await api.deploy({ namespace, name: 'f', ...code });
    for (const step of more) await step(api, namespace);
  };

const withRevision = (api: Api, namespace: string) =>
  api.change(op.UpdateFunctionDocument, { namespace, name: 'f', ...archive('second') });

const withToken = (api: Api, namespace: string) => api.withNewToken(namespace);

async function withTriggers(api: Api, namespace: string) {
  const yearly = { namespace, name: 'yearly', cron: '0 0 29 2 *', functionName: 'f' };
  await api.change(op.CreateTimeTriggerDocument, yearly);
  await api.change(op.CreateHttpTriggerDocument, { namespace, name: 'alias', functions: [{ name: 'f' }] });
}

const creating = (code: object) => ({
  prepare: onboarded,
  send: (api: Api, namespace: string) =>
    api.refusals(op.CreateFunctionDocument, { namespace, name: 'f', language: 'NODEJS', ...code }),
  whenRepeated: 'ALREADY_EXISTS' as const,
});

/** The route is one object and the code another, and they must change together. */
const updating = (code: object) => (api: Api, namespace: string) =>
  api.refusals(op.UpdateFunctionDocument, { namespace, name: 'f', route: '/moved', public: false, ...code });

const deleting = {
  send: (api: Api, namespace: string) => api.refusals(op.DeleteFunctionDocument, { namespace, name: 'f' }),
  whenRepeated: 'NOT_FOUND' as const,
};

const retiring = (mode: op.RetireMode) => ({
  prepare: deployed(archive('old'), withToken),
  send: (api: Api, name: string) => api.refusals(op.RetireTenantDocument, { name, mode, wait: true }),
  whenRepeated: 'NOT_FOUND' as const,
});

export const operations: Operation[] = [
  {
    name: 'onboard',
    prepare: async () => {},
    send: (api, name) =>
      api.refusals(op.OnboardTenantDocument, { name, wait: true, quota: [{ resource: 'pods', limit: '9' }] }),
  },
  { name: 'create inline', ...creating(inline('new')) },
  { name: 'create from a zip', ...creating(archive('new')) },
  { name: 'create and build', ...creating(source('new')), builds: true },
  { name: 'update inline', prepare: deployed(inline('old')), send: updating(inline('new')) },
  { name: 'update from a zip', prepare: deployed(archive('old')), send: updating(archive('new')) },
  { name: 'update and build', prepare: deployed(inline('old')), send: updating(source('new')), builds: true },
  { name: 'delete with triggers', prepare: deployed(inline('old'), withTriggers), ...deleting },
  { name: 'delete with archives', prepare: deployed(archive('old'), withRevision), ...deleting },
  { name: 'detach', ...retiring('DETACH') },
  { name: 'purge', ...retiring('PURGE') },
];
