import assert from 'node:assert/strict';
import { Program } from './kit/programs.ts';
import { type Bench, compare, interleaved, repeated } from './kit/report.ts';
import { Caller, serverSettings } from './kit/server.ts';

async function serverWith(count: number) {
  const program = new Program([process.execPath, 'test/bench/peers/many-records.mjs'], {
    ...serverSettings(),
    FISSION_RESOURCE_NAMESPACES: 'model',
    TENANTRY_HEALTH_CHECK_SECONDS: '3600',
    RECORDS: String(count),
  });
  const { api } = JSON.parse(await program.logged('"msg":"ready"'));
  return { program, api: new Caller(api) };
}

interface Shape {
  readonly args: string;
  /** How many tenants the page must have, at either size. 50 unless given. */
  readonly length?: number;
  readonly uncounted?: true;
  /** For `$search`, in turn. */
  readonly searches?: string[];
  /** `$cursor` is then that of the 200th tenant from the end. */
  readonly deep?: true;
}

const by = (field: string, direction = 'ASC') => `orderBy: { field: ${field}, direction: ${direction} }`;
const [newest, alphabetical] = [by('CREATED_AT', 'DESC'), by('DISPLAY_NAME')];
/** Each is in a twentieth of the tenants or more. The server remembers the counts of fewer than these. */
const commonTexts = [
  ...'gm mb bh gmb mbh gmbh in nc inc inc. lt td ltd s.a s.a.'.split(' '),
  ...'ba ce di fo gu ha jo ki lu me no pa ri so tu ve wa zi mar ton lex ber'.split(' '),
];

const shapes: Record<string, Shape> = {
  'a common label': { args: `labelSelector: "region=eu", ${alphabetical}` },
  'a label that 50 have': { args: `labelSelector: "programme=beta", ${newest}` },
  'a label that one has': { args: `labelSelector: "customer=1000500", ${newest}`, length: 1 },
  'two common labels that 50 share': { args: `labelSelector: "region=eu,channel=partner", ${alphabetical}` },
  'a label of those that are sorted last': { args: `labelSelector: "cohort=latest", ${by('CREATED_AT')}` },
  'a plan and suspension': { args: `plans: ["free"], suspended: true, ${by('UPDATED_AT', 'DESC')}` },
  negations: { args: `labelSelector: "region notin (us,ap),!trial,channel!=partner", ${newest}` },
  'a comparison over 200 values': { args: `labelSelector: "seats>150", ${newest}` },
  "a comparison over each tenant's own value": { args: `labelSelector: "customer<1000050", ${newest}` },
  'a deep page': { args: `labelSelector: "!trial", ${alphabetical}, after: $cursor`, deep: true },
  'a deep page, backward': {
    args: `labelSelector: "!trial", ${newest}, last: 50, before: $cursor`,
    deep: true,
  },
  'a text that 50 have': { args: `search: "bucherst", ${alphabetical}` },
  'a text that none has': { args: `search: "marzipan", ${alphabetical}`, length: 0 },
  'a common text, repeated': { args: `search: "gmbh", ${alphabetical}` },
  'single letters': { args: `search: $search, ${newest}`, searches: [...'abcdefghijklmnoprstuvwxz'] },
  'common texts, each new, not counted': {
    args: `search: $search, ${newest}`,
    searches: commonTexts,
    uncounted: true,
  },
  'common texts, each new': { args: `search: $search, ${newest}`, searches: commonTexts },
};

export async function findingTenants({ quick }: Bench) {
  const [many, few] = [quick ? 10_000 : 100_000, 1000];
  const servers = [await serverWith(many), await serverWith(few)];
  const requests = quick ? 80 : 160;

  async function sideOf({ program, api }, { args, length = 50, uncounted, searches, deep }: Shape) {
    const declared = (searches && '($search: String)') ?? (deep && '($cursor: String)') ?? '';
    const query = `query ${declared} { namespaces(${args}) {
      ${uncounted ? '' : 'totalCount'} pageInfo { hasNextPage hasPreviousPage endCursor }
      nodes { name displayName phase plan suspended createdAt }
    } }`;
    const fromEnd = `{ namespaces(${args.replace(/}.*/, '}')}, last: 200) { pageInfo { startCursor } } }`;
    const cursor = deep && (await api.ask(fromEnd)).pageInfo.startCursor;
    let sent = 0;
    const ask = async () => {
      const { nodes } = await api.ask(query, { cursor, search: searches?.[sent++ % searches.length] });
      assert.equal(nodes.length, length, args);
    };
    return async () => (await program.cpuOf(() => repeated(requests, 8, ask))) / requests;
  }

  const cases = [];
  for (const [name, shape] of Object.entries(shapes))
    cases.push({ name, sides: await Promise.all(servers.map((server) => sideOf(server, shape))) });
  // All are warmed up before any is measured, or the first would pay for compiling the code that they share.
  for (const { sides } of cases) await interleaved(2, ...sides);
  for (const { name, sides } of cases) {
    const samples = await interleaved(quick ? 3 : 7, ...sides);
    compare(
      `A sorted page at ${many.toLocaleString('en')} tenants: ${name}, CPU`,
      'µs',
      samples,
      'at 1,000',
      2,
    );
  }
}
