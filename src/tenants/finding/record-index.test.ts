import { expect, test } from 'vitest';
import { type NamespaceRecord, phases, sources } from '../record.ts';
import { type FilterInput, filterFrom, passes } from './filter.ts';
import { type OrderField, placeOf } from './order.ts';
import { everything, RecordIndex } from './record-index.ts';
import { summarize } from './summary.ts';

function chance(seed: number) {
  let state = seed;
  function below(bound: number): number {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  }
  const oneOf = <T>(choices: readonly T[]): T => choices[below(choices.length)];
  const text = (most: number) =>
    Array.from({ length: 1 + below(most) }, () => oneOf([...'aabe1ж東'])).join('');
  const maybe = <T>(value: T, oneIn = 2) => (below(oneIn) === 0 ? value : undefined);
  return { below, oneOf, text, maybe };
}
type Chance = ReturnType<typeof chance>;

const plans = ['free', 'free', 'pro', 'team'];
const regions = ['eu', 'eu', 'us', 'ap', ''];

function anyRecord({ below, oneOf, text, maybe }: Chance, name: string): NamespaceRecord {
  const labels = {
    region: maybe(oneOf(regions)),
    seats: maybe(oneOf([String(below(300)), String(below(4)), 'many'])),
    rare: maybe(String(below(2)), 150),
  };
  return {
    name,
    displayName: maybe(text(9)),
    owner: maybe(text(3), 8),
    labels: JSON.parse(JSON.stringify(labels)),
    plan: maybe(oneOf(plans)),
    phase: oneOf(phases),
    source: oneOf(sources),
    suspended: below(5) === 0,
    createdAt: below(40),
    updatedAt: below(100_000),
  };
}

type Test = (record: NamespaceRecord) => boolean;

/** A filter, and the same in plain code that shares nothing with the index. */
function anyFilter({ below, oneOf, text, maybe }: Chance): [FilterInput, Test] {
  const [region, other, bound, plan] = [oneOf(regions), oneOf(regions), below(oneOf([5, 600])), oneOf(plans)];
  const requirements: Array<[string, Test]> = [
    ['rare', ({ labels }) => 'rare' in labels],
    ['rare=1', ({ labels }) => labels.rare === '1'],
    ['!seats', ({ labels }) => !('seats' in labels)],
    [`region=${region}`, ({ labels }) => labels.region === region],
    [`region!=${region}`, ({ labels }) => labels.region !== region],
    [`region in (${region},${other})`, ({ labels }) => [region, other].includes(labels.region)],
    [`region notin (${region},${other})`, ({ labels }) => ![region, other].includes(labels.region)],
    [`seats=${bound}`, ({ labels }) => labels.seats === String(bound)],
    [`seats>${bound}`, ({ labels }) => Number(labels.seats) > bound],
    [`seats<${bound}`, ({ labels }) => Number(labels.seats) < bound],
    [`tenantry.io/plan!=${plan}`, (record) => record.plan !== plan],
  ];
  const chosen = Array.from({ length: below(3) }, () => oneOf(requirements));
  const input = {
    labelSelector: chosen.map(([selector]) => selector).join(),
    phases: maybe([oneOf(phases), oneOf(phases)], 5),
    plans: maybe([oneOf(plans), oneOf(plans)], 5),
    sources: maybe([oneOf(sources)], 5),
    suspended: maybe(below(2) === 0, 5),
    search: maybe(oneOf([text(1), text(2), text(5), 'te', 'tenant-', `t-${below(20)}`])),
  };
  const test: Test = (record) =>
    chosen.every(([, isMet]) => isMet(record)) &&
    (input.phases?.includes(record.phase) ?? true) &&
    (input.plans?.includes(record.plan) ?? true) &&
    (input.sources?.includes(record.source) ?? true) &&
    (input.suspended ?? record.suspended) === record.suspended &&
    [record.name, record.displayName, record.owner].some((part) => part?.includes(input.search ?? ''));
  return [input, test];
}

type Order = (a: NamespaceRecord, b: NamespaceRecord) => number;
const byText = (a = '', b = '') => Number(a > b) - Number(a < b);
const dictionary = new Intl.Collator('en', { numeric: true });
const orders: Record<OrderField, Order> = {
  NAME: () => 0,
  DISPLAY_NAME: (a, b) => dictionary.compare(a.displayName ?? a.name, b.displayName ?? b.name),
  CREATED_AT: (a, b) => a.createdAt - b.createdAt,
  UPDATED_AT: (a, b) => a.updatedAt - b.updatedAt,
  PHASE: (a, b) => phases.indexOf(a.phase) - phases.indexOf(b.phase),
  PLAN: (a, b) => byText(a.plan, b.plan),
};

const namesOf = (records: Iterable<NamespaceRecord>) => [...records].map(({ name }) => name).join();

// The largest is past the sizes at which lists become bitmaps, and at which a search's answer is remembered.
test.each([
  { names: 4, changes: 1, rounds: 600 },
  { names: 200, changes: 8, rounds: 500 },
  { names: 3000, changes: 40, rounds: 400 },
])('with up to $names records that come, change and go, it answers as a scan does', (size) => {
  const random = chance(size.names);
  const { below, oneOf, maybe } = random;
  const [index, records] = [new RecordIndex(), new Map<string, NamespaceRecord>()];
  const anyName = () => `tenant-${below(size.names)}`;
  let found = 0;

  for (let round = 0; round < size.rounds; round++) {
    for (let left = round === 0 ? size.names * 2 : size.changes; left > 0; left--) {
      const fresh = anyRecord(random, anyName());
      const [old, field] = [records.get(fresh.name), oneOf(Object.keys(fresh))];
      const record = old && below(3) > 0 ? { ...old, [field]: fresh[field] } : fresh;
      if (below(5) === 0) {
        records.delete(record.name);
        index.delete(record.name);
      } else {
        records.set(record.name, record);
        index.set(record);
      }
    }

    const [input, isWanted] = anyFilter(random);
    const [filter, all, about] = [filterFrom(input), [...records.values()], JSON.stringify({ round, input })];
    const wanted = all.filter(isWanted);
    expect(namesOf(all.filter((record) => passes(filter, record))), about).toBe(namesOf(wanted));

    const [field, falling, limit] = [
      oneOf(Object.keys(orders)),
      below(2) === 0,
      oneOf([0, 1, 7, 50, Infinity]),
    ];
    const order: Order = (a, b) => (orders[field](a, b) || byText(a.name, b.name)) * (falling ? -1 : 1);
    // An end is the place of a record that exists, or of one that has moved or gone.
    const [from, to] = [2, 4].map((oneIn) =>
      maybe(maybe(records.get(anyName())) ?? anyRecord(random, anyName()), oneIn),
    );
    const page = wanted
      .filter((record) => (!from || order(from, record) < 0) && (!to || order(record, to) < 0))
      .sort(order)
      .slice(0, limit);
    const range = { from: from && placeOf(from, field), to: to && placeOf(to, field), falling };
    const selection = index.select(filter);
    expect(namesOf(selection.read(field, range, limit)), about).toBe(namesOf(page));
    expect(selection.count(), about).toBe(wanted.length);
    expect(namesOf(selection.read(field, range, limit)), about).toBe(namesOf(page));
    found += Math.sign(page.length);

    const present = wanted.filter(({ phase }) => phase !== 'REMOVED');
    expect(summarize(index, filter), about).toEqual({
      total: present.length,
      suspended: present.filter(({ suspended }) => suspended).length,
      phases: phases.map((phase) => ({ phase, count: wanted.filter((one) => one.phase === phase).length })),
      sources: sources.map((source) => ({
        source,
        count: present.filter((one) => one.source === source).length,
      })),
    });
  }
  expect(namesOf(index.after())).toBe([...records.keys()].sort().join());
  expect(found).toBeGreaterThan(size.rounds / 10);
});

test.each([
  ['Bücherstube Müller', 'BUCHERSTUBE mull', true],
  ['Cafe\u0301', 'café', true],
  ['Straße', 'STRASSE', true],
  ['Łódź', 'lodz', true],
  ['İstanbul', 'istanbul', true],
  ['ΟΔΟΣΤΡΩΜΑ', 'οδος', true],
  ['O’Neil  &\nSons', " o'neil & sons ", true],
  ['ＡＢＣ商事', 'abc商', true],
  ['Rocket 🚀', '🚀', true],
  ['a.c (x)', '.c (', true],
  ['abc', 'a.c', false],
  ['ガス', 'カ', false],
  ['Limited', 'tenant limited', false],
])('in the display name %j, whether %j is found: %s', (displayName, search, isFound) => {
  const index = new RecordIndex([{ name: 'tenant', displayName, labels: {}, phase: 'ACTIVE' }]);
  expect(index.select(filterFrom({ search })).read('NAME', everything, 1)).toHaveLength(Number(isFound));
});
