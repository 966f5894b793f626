// Label selectors in the text form that `kubectl -l` and the API server take.
import { quote, refusal } from '../lib/refusal.ts';
import { labelsProblem } from './names.ts';

/** A value that is no whole number meets none. */
export interface Comparison {
  readonly operator: '>' | '<';
  readonly bound: bigint;
}

/** One of the conditions between a selector's commas. */
export interface Requirement {
  readonly key: string;
  /** The values that it names, or compares with. With neither, it is about any value. */
  readonly values?: ReadonlySet<string> | Comparison;
  /** Whether it is met by exactly what lacks such a value, and so also by what lacks the key. */
  readonly negated?: boolean;
}

export function isMet({ values, negated = false }: Requirement, value: string | undefined): boolean {
  if (value === undefined) return negated;
  return (!values || ('bound' in values ? isWithin(values, value) : values.has(value))) !== negated;
}

function isWithin({ operator, bound }: Comparison, value: string): boolean {
  const integer = integerIn(value);
  return integer !== undefined && (operator === '>' ? integer > bound : integer < bound);
}

const mostCharacters = 4096;
const mostRequirements = 50;
const tokenPattern = /[!=]=|[!=<>(),]|[^!=<>(), \t\r\n]+/g;
const isWord = (token: string | undefined): token is string =>
  token !== undefined && !/^[!=<>(),]/.test(token);

/** Kubernetes compares only what fits a signed 64-bit integer, and a label cannot have a sign. */
export function integerIn(text: string): bigint | undefined {
  const integer = /^\d+$/.test(text) ? BigInt(text) : undefined;
  return integer !== undefined && integer < 2n ** 63n ? integer : undefined;
}

/** An empty selector has no requirements. A refusal names `field` as the one at fault. */
export function parseLabelSelector(text: string, field: string): Requirement[] {
  function refuse(problem: string): never {
    throw refusal('INVALID', `${field} is not valid. ${problem}`, field);
  }
  if (text.length > mostCharacters)
    refuse(`It has ${text.length} characters; the most is ${mostCharacters}.`);
  const tokens = [...text.matchAll(tokenPattern)];
  let next = 0;

  const peek = (): string | undefined => tokens[next]?.[0];
  const skip = (token: string): boolean => peek() === token && ++next > 0;
  const isAtEnd = (): boolean => peek() === undefined || peek() === ',';

  function expected(what: string): never {
    const token = tokens[next];
    const found = token ? `${quote(token[0])} at character ${token.index + 1}` : 'the end';
    return refuse(`Expected ${what}, but found ${found}.`);
  }

  /** It is empty where no word comes next. */
  function readValue(): string {
    const value = peek();
    if (!isWord(value)) return '';
    const problem = labelsProblem({ key: value });
    if (problem) refuse(problem);
    next++;
    return value;
  }

  function readOne(): Set<string> {
    if (!isAtEnd() && !isWord(peek())) expected('a value');
    return new Set([readValue()]);
  }

  function readList(): Set<string> {
    if (!skip('(')) expected('"("');
    const values = new Set([readValue()]);
    while (skip(',')) values.add(readValue());
    return skip(')') ? values : expected('"," or ")"');
  }

  function readBound(operator: Comparison['operator']): Comparison {
    const bound = integerIn(peek() ?? '') ?? expected('a whole number with no sign, below 2^63');
    readValue();
    return { operator, bound };
  }

  function readRequirement(): Requirement {
    const negated = skip('!');
    const key = peek();
    if (!isWord(key)) expected('a label key');
    const problem = labelsProblem({ [key]: '' });
    if (problem) refuse(problem);
    next++;
    if (negated || isAtEnd()) return { key, negated };
    if (skip('=') || skip('==')) return { key, values: readOne() };
    if (skip('!=')) return { key, values: readOne(), negated: true };
    if (skip('in')) return { key, values: readList() };
    if (skip('notin')) return { key, values: readList(), negated: true };
    if (skip('>')) return { key, values: readBound('>') };
    if (skip('<')) return { key, values: readBound('<') };
    return expected('one of =, ==, !=, in, notin, > and <');
  }

  const requirements = tokens.length > 0 ? [readRequirement()] : [];
  while (skip(',')) requirements.push(readRequirement());
  if (peek() !== undefined) expected('"," or the end');
  if (requirements.length > mostRequirements)
    refuse(`It has ${requirements.length} requirements; the most is ${mostRequirements}.`);
  return requirements;
}
