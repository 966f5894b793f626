import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageOf } from '../../src/api/graphql/schema/paging.ts';
import { CursorCodec } from '../../src/history/events/cursor-codec.ts';
import { Refusal } from '../../src/lib/refusal.ts';
import { logInMemory } from '../support/history.ts';
import { sized } from './support/plan.ts';
import { check, textOf } from './support/properties.ts';

const below2To48 = fc.integer({ min: 0, max: 2 ** 48 - 1 });
const place = fc.record({ position: below2To48, mark: below2To48 }, { noNullPrototype: true });

test('a damaged or foreign cursor never stands for another position, nor disturbs the next', () => {
  const [codec, other] = [new CursorCodec(randomBytes(32)), new CursorCodec(randomBytes(32))];
  check(
    fc.property(place, fc.nat(22), fc.nat(3), fc.string(), (position, at, count, text) => {
      const cursor = codec.encode(position);
      const damaged = cursor.slice(0, at) + text + cursor.slice(at + count);
      expect([undefined, position]).toContainEqual(codec.decode(damaged));
      expect([other.decode(cursor), codec.decode(cursor)]).toEqual([undefined, position]);
    }),
  );
});

test('a reader that stops and resumes at will ends up with each change once, and is reset only if it must be', () => {
  const visits = fc.array(fc.record({ appended: fc.nat(12), steps: fc.nat(12) }), { maxLength: 8 });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 10 }), visits, async (capacity, plan) => {
    const log = logInMemory<number>(capacity);
    const all: number[] = [];
    const wants = (change: number) => change % 3 !== 0;
    /** What a client keeps, as of its last cursor, and how many changes there had been by then. */
    let kept: { after?: string; held: number[]; position: number } = { held: [], position: 0 };

    for (const { appended, steps } of [...plan, { appended: 0, steps: Number.POSITIVE_INFINITY }]) {
      for (let count = 0; count < appended; count++) log.append(all.push(all.length + 1));
      const mustReset = kept.after !== undefined && all.length - kept.position > capacity;
      const follower = { after: kept.after, wants, snapshot: () => all.filter(wants) };
      let [held, taken] = [[...kept.held], 0];
      for await (const step of log.follow(follower, new AbortController().signal)) {
        expect(step.step === 'reset').toBe(taken === 0 && mustReset);
        if (step.step === 'reset') held = [];
        if (step.step === 'snapshot' || step.step === 'change') held.push(step.item ?? step.change);
        if (step.cursor) kept = { after: step.cursor, held: [...held], position: step.change ?? all.length };
        if (step.step === 'synced' || taken++ === steps) break;
      }
    }
    expect(kept.held).toEqual(all.filter(wants));
  });
  return check(property, sized(5000, 200));
});

const key = textOf(['a', 'b', '-', '.', ' ', '0', 'after:', 'é'], 3).filter(Boolean);

test('paging skips and repeats nothing that stays, while other items come and go', () => {
  const changes = fc.infiniteStream(fc.array(key, { maxLength: 2 }));
  check(
    fc.property(
      fc.uniqueArray(key, { size: 'medium', maxLength: 20 }),
      fc.integer({ min: 1, max: 4 }),
      changes,
      (keys, first, toggles) => {
        const items = new Set(keys);
        const [stayed, seen] = [new Set(keys), []];
        const listing = {
          keyOf: (item: string) => item,
          itemsAfter: (last: string) => [...items].filter((item) => item > last).sort(),
        };
        for (let after: string, more = true; more; ) {
          const { edges, pageInfo } = pageOf({ first, after }, listing);
          seen.push(...edges.map(({ node }) => node));
          [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
          expect(edges.length).toBe(more ? first : Math.min(edges.length, first));
          for (const each of toggles.next().value) {
            stayed.delete(each);
            if (!items.delete(each)) items.add(each);
          }
        }
        expect(seen).toEqual([...new Set(seen)].sort());
        expect(seen).toEqual(expect.arrayContaining([...stayed]));
      },
    ),
  );
});

test("text that is no page's cursor is refused, an event's cursor included", () => {
  const codec = new CursorCodec(randomBytes(32));
  const foreign = fc.oneof(
    fc.string({ minLength: 1 }),
    place.map((position) => codec.encode(position)),
  );
  check(
    fc.property(foreign, (after) => {
      expect(() => pageOf({ after }, { keyOf: String, itemsAfter: () => [] })).toThrow(Refusal);
    }),
  );
});
