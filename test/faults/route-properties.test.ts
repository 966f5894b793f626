import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mayReachSpecialize, parseTarget } from '../../src/calls/paths.ts';
import { belowPrefix } from '../../src/functions/routes/route-input.ts';
import { type Pattern, PatternError, prefixPattern, urlPattern } from '../../src/router/pattern.ts';
import { RouteTable } from '../../src/router/route-table.ts';
import { check, textOf } from './support/properties.ts';

const isName = (text: string) => !['', '.', '..'].includes(text);
const anyName = fc
  .oneof(textOf([...'a.%/?#\\ +é😀\n$(*', '2F', '25', '41'], 5), fc.string({ unit: 'binary', maxLength: 4 }))
  .filter(isName);
const choices = fc.infiniteStream(fc.nat(3));

/** One of the ways in which a client may write a segment: more may be escaped than must, in either case. */
function spelled(text: string, choice: Iterator<number>): string {
  return Array.from(text, (character) => {
    const way = choice.next().value;
    if (way < 2 && /[\w.+$(*]/.test(character)) return character;
    const escaped = Buffer.from(character).toString('hex').replace(/../g, '%$&');
    return way % 2 ? escaped : escaped.toUpperCase();
  }).join('');
}

const pathOf = (segments: string[]) => `/${segments.join('/')}`;
const paramsOf = (pattern: Pattern, path: string) =>
  pattern.match(parseTarget(path))?.params.map(([, value]) => value);

test('a template gives back the values that a path was made of, however either is spelled', () => {
  const kinds = fc.constantFrom('literal', '{v}', '{v:(?s).*}');
  const segments = fc.array(fc.tuple(kinds, anyName), { minLength: 1, maxLength: 4 });
  check(
    fc.property(segments, choices, (parts, choice) => {
      const template = parts.map(([kind, text], index) =>
        kind === 'literal' ? spelled(text, choice) : kind.replace('v', `v${index}`),
      );
      const path = pathOf(parts.map(([, text]) => spelled(text, choice)));
      const values = parts.filter(([kind]) => kind !== 'literal').map(([, text]) => text);
      expect(paramsOf(urlPattern(pathOf(template)), `${path}?a=/b`)).toEqual(values);
    }),
  );
});

/** Each piece of a template, with what it accepts in plain terms. */
const pieces: Record<string, (segment: string) => boolean> = {
  '': (segment) => segment === '',
  a: (segment) => segment === 'a',
  'a.b': (segment) => segment === 'a.b',
  '{v}': (segment) => segment !== '',
  '{v:[0-9]{2}}': (segment) => segment === '12',
  '{v:a|12}': (segment) => segment === 'a' || segment === '12',
  '{v}.b': (segment) => segment.endsWith('.b') && segment !== '.b',
  '.{v}': (segment) => segment.startsWith('.'),
};
const plainPath = fc.array(fc.constantFrom('', 'a', 'a.b', 'axb', '.b', '12', '123'), {
  minLength: 1,
  maxLength: 3,
});
const modelRoute = fc.oneof(
  fc.array(fc.constantFrom(...Object.keys(pieces)), { minLength: 1, maxLength: 3 }).map((parts) => ({
    text: pathOf(parts.map((part, index) => part.replace('v', `v${index}`))),
    isPrefix: false,
    accepts: (path: string[]) =>
      path.length === parts.length && parts.every((part, at) => pieces[part](path[at])),
  })),
  plainPath.map((parts) => ({
    text: pathOf(parts),
    isPrefix: true,
    accepts: (path: string[]) =>
      path.length >= parts.length &&
      parts.every((part, at) => part === path[at] || (part === '' && at === parts.length - 1)),
  })),
);

test('the table offers just the routes that fit segment by segment, as routes come and go', () => {
  check(
    fc.property(
      fc.array(fc.tuple(modelRoute, fc.boolean()), { size: 'medium', maxLength: 20 }),
      plainPath,
      (given, path) => {
        const table = new RouteTable();
        const routes = given.map(([model, isDeleted], index) => {
          const pattern = model.isPrefix ? prefixPattern(model.text, false) : urlPattern(model.text);
          return { ...model, isDeleted, pattern, name: `${index} ${model.text}`, host: '', createdAt: index };
        });
        for (const route of routes) table.add(route);
        for (const route of routes) if (route.isDeleted) table.delete(route);

        const [target, offered] = [parseTarget(pathOf(path)), []];
        table.find(target.decoded, ({ pattern, name }) => void (pattern.match(target) && offered.push(name)));
        const fitting = routes.filter(({ isDeleted, accepts }) => !isDeleted && accepts(path));
        expect(offered.sort()).toEqual(fitting.map(({ name }) => name).sort());
      },
    ),
  );
});

test('dot segments are resolved as by a walk through folders, and nothing else of a path changes', () => {
  const segment = textOf(['.', '.', '%2e', '%2E', 'a', '\\', '"', '{', '%2f', '#'], 3);
  check(
    fc.property(fc.array(segment, { maxLength: 6 }), (segments) => {
      const walked: string[] = [];
      for (const each of segments) {
        const name = each.replace(/%2e/gi, '.');
        if (name === '..') walked.pop();
        else if (name !== '.') walked.push(each);
      }
      expect(parseTarget(pathOf([...segments, 'end'])).raw).toBe(pathOf([...walked, 'end']));
    }),
  );
});

test('a prefix passes on the rest of a path just as it was written', () => {
  const names = fc.array(anyName, { minLength: 1, maxLength: 3 });
  check(
    fc.property(names, names, choices, (prefix, rest, choice) => {
      const write = (segments: string[]) => pathOf(segments.map((name) => spelled(name, choice)));
      const passed = write(rest);
      expect(prefixPattern(write(prefix), false).match(parseTarget(write(prefix) + passed))?.path).toBe(
        passed,
      );
    }),
  );
});

test("any text is refused with a reason, or is a route that stays below its tenant's prefix", () => {
  const expression = textOf(
    ['.*', 'a', '|', '|.*', '(', ')', ')|(.*', '\\', '\\Q', '\\E', '[', ']', '(?i)', '(?P<v1>', '^', '/'],
    3,
  );
  const piece = fc.oneof(
    textOf(['/', 'a', '..', '%2e', '%2f', '{', '}', '|', '*'], 2),
    fc.tuple(fc.constantFrom('x', 'y', 'z'), expression).map(([name, text]) => `{${name}:${text}}`),
  );
  const path = textOf(['/acme/', '/other/', '/', 'a', '../', '%2e%2e/', ')(?P<v1>'], 4).map(
    (text) => `/acme/${text}`,
  );
  check(
    fc.property(fc.array(piece, { maxLength: 3 }), path, (parts, url) => {
      let pattern: Pattern;
      try {
        pattern = urlPattern(belowPrefix('acme', parts.join('')));
      } catch (error) {
        expect(error).toBeInstanceOf(PatternError);
        return;
      }
      if (pattern.match(parseTarget(url))) expect(new URL(`http://host${url}`).pathname).toMatch(/^\/acme\//);
    }),
  );
  // Too rare to be left to chance: a quotation that one variable opens and the next one closes.
  expect(() => urlPattern('/{a:\\Q}/{b:\\E}')).toThrow(PatternError);
});

test("no path that a URL parser takes for a runtime's specialize endpoint is let through", () => {
  const detour = textOf(['/', '\\', './', 'x/../', '%2e/', 'x/%2E%2e/'], 3);
  check(
    fc.property(
      detour,
      fc.boolean(),
      textOf(['/', '?a', '#a', '/.'], 2),
      choices,
      (start, isV2, end, choice) => {
        const path = `/${start}${isV2 ? 'v2/' : ''}${spelled('specialize', choice)}${end}`;
        const seen = decodeURIComponent(URL.parse(path, 'http://host')?.pathname ?? '');
        if (/^\/+(v2\/)?specialize\/*$/.test(seen)) expect(mayReachSpecialize(path)).toBe(true);
      },
    ),
  );
});
