// Turns a tree into the values that a shape asks for. The shape decides what a scalar is, so `1.10` and `007`
// stay as they are written where text is meant. No message shows a value, since any may be a secret.
import * as z from 'zod';
import { parts, secretValueShape } from '../../manifests/format.ts';
import type { Mistakes } from './mistakes.ts';
import { nearest } from './nearest.ts';
import type { Entry, Mapping, Tree } from './tree.ts';

type Shape = z.core.$ZodType;

/** How a message names a value, and where it points. */
interface Subject {
  readonly name: string;
  readonly offset: number;
  /** Whether its key is one of the format's, and not one of the user's choice. */
  readonly isField: boolean;
}

const secretMessage =
  "A secret's value cannot be in the manifest. Write { variable: NAME } or { file: path } in its place.";

const notExpanded =
  'refers to a variable, and a manifest expands none. Only a secret can come from one, as { variable: NAME }. If this is text, put it in quotes.';

const isNull = (tree: Tree): boolean => tree.kind === 'scalar' && tree.value === null;

export class Shaper {
  readonly #mistakes: Mistakes;

  constructor(mistakes: Mistakes) {
    this.#mistakes = mistakes;
  }

  /** What does not fit is left out of the result, and added to the mistakes. */
  shape<Root extends z.ZodType>(tree: Tree, shape: Root): z.infer<Root> | undefined {
    return this.#value(tree, shape, {
      name: 'A manifest',
      offset: tree.offset,
      isField: true,
    }) as z.infer<Root>;
  }

  #value(tree: Tree, shape: Shape, subject: Subject): unknown {
    const must = (be: string) => this.#mistakes.add(subject.offset, `${subject.name} must be ${be}.`);
    const scalar = tree.kind === 'scalar' ? tree : undefined;
    if (shape instanceof z.ZodOptional) return this.#value(tree, shape.unwrap(), subject);
    if (shape === secretValueShape) return this.#secretValue(tree, subject);
    if (shape instanceof z.ZodUnion) {
      const fitting = shape.options.reduce((first, next) => (kindOf(next) === tree.kind ? next : first));
      return this.#value(tree, fitting, subject);
    }
    if (shape instanceof z.ZodObject || shape instanceof z.ZodRecord) {
      if (tree.kind !== 'mapping' && !isNull(tree)) return must('a mapping, with lines such as "key: value"');
      const entries = tree.kind === 'mapping' ? tree.entries : new Map<string, Entry>();
      return shape instanceof z.ZodObject
        ? this.#fields(entries, shape, subject)
        : this.#named(entries, shape.valueType);
    }
    if (shape instanceof z.ZodArray) {
      if (tree.kind !== 'list') return isNull(tree) ? [] : must('a list, such as [a, b]');
      const name = subject.name.replace('The value', 'Each item');
      return tree.items.map((item) =>
        this.#value(item, shape.element, { name, offset: item.offset, isField: true }),
      );
    }
    if (shape instanceof z.ZodString) {
      if (tree.kind === 'mapping' && tree.entries.has('variable'))
        return must('text. Only a secret can come from a variable');
      if (!scalar) return must('text. Put it in quotes if it starts with a bracket');
      if (scalar.isPlain && /\$\{\w/.test(scalar.text))
        return this.#mistakes.add(subject.offset, `${subject.name} ${notExpanded}`);
      if (scalar.value !== null || (scalar.text !== '' && !subject.isField)) return scalar.text;
      return this.#mistakes.add(
        subject.offset,
        `${subject.name} is missing. Give one, or leave its key out. For empty text, write "".`,
      );
    }
    if (shape instanceof z.ZodEnum) {
      const word = scalar?.text.toUpperCase();
      return shape.options.find((each) => each === word) ?? must(`one of ${shape.options.join(', ')}`);
    }
    if (shape instanceof z.ZodBoolean) {
      const word = /^(?:(true|yes|on)|false|no|off)$/i.exec(scalar?.text ?? '');
      return word ? word[1] !== undefined : must('true or false');
    }
    if (shape instanceof z.ZodNumber) {
      const value = scalar && /^\d+$/.test(scalar.text) ? Number(scalar.text) : scalar?.value;
      return (
        shape.safeParse(value).data ?? must(`a whole number from 0 to ${shape.maxValue}, without a unit`)
      );
    }
    return this.#json(tree);
  }

  #fields(entries: Mapping['entries'], object: z.ZodObject, subject: Subject): object | undefined {
    const { shape } = object;
    const result: Record<string, unknown> = {};
    const meant = new Set<string | undefined>();
    let isWhole = true;
    for (const [key, { keyOffset: offset, value }] of entries) {
      if (isIgnored(key)) continue;
      const isKnown = Object.hasOwn(shape, key);
      if (!isKnown) meant.add(this.#unknownKey(key, offset, Object.keys(shape)));
      const shaped = isKnown
        ? this.#value(value, shape[key], { name: subjectFor(key), offset, isField: true })
        : undefined;
      if (shaped === undefined) isWhole = false;
      else result[key] = shaped;
    }
    for (const key in shape) {
      if (shape[key] instanceof z.ZodOptional || entries.has(key) || meant.has(key)) continue;
      this.#mistakes.add(subject.offset, `This needs the key ${key}.`);
      isWhole = false;
    }
    // Reading on in a part that lacks a field would find mistakes that are none. What these two hold stands alone.
    return isWhole || object === parts.manifest || object === parts.tenant ? result : undefined;
  }

  /** Returns the key that was probably meant. */
  #unknownKey(key: string, offset: number, known: readonly string[]): string | undefined {
    const meant = key.length > 40 ? undefined : nearest(key, known);
    const advice = meant
      ? `Did you mean ${meant}?`
      : known.some((each) => key.startsWith(`${each}:`))
        ? 'Put a space after its colon.'
        : `The keys here are ${known.join(', ')}.`;
    const isWord = /^[a-z][a-zA-Z_-]{0,23}$/.test(key);
    this.#mistakes.add(offset, `${meant || isWord ? `The key ${key}` : 'This key'} is not known. ${advice}`);
    return meant;
  }

  #named(entries: Mapping['entries'], shape: Shape): Record<string, unknown> {
    const result: Record<string, unknown> = {};
    for (const [key, { keyOffset: offset, value, hasAnchor }] of entries) {
      if (hasAnchor && key.startsWith('x-'))
        this.#mistakes.add(
          offset,
          'The keys here are names, so this one would be made. Move it to the top of the file.',
        );
      const shaped = this.#value(value, shape, { name: subjectFor(key), offset, isField: false });
      if (shaped !== undefined) result[key] = shaped;
    }
    return result;
  }

  /** Not even a key is shown from here: `{hunter2}` is a mapping. */
  #secretValue(tree: Tree, { offset }: Subject): unknown {
    const [only, ...others] =
      tree.kind === 'mapping' ? [...tree.entries].filter(([key]) => !isIgnored(key)) : [];
    const option = secretValueShape.options.find(({ shape }) => only && Object.hasOwn(shape, only[0]));
    if (!only || !option || others.length > 0) return this.#mistakes.add(offset, secretMessage);
    const [key, { value }] = only;
    const text = this.#value(value, z.string(), { name: subjectFor(key), offset, isField: true });
    return text === undefined ? undefined : { [key]: text };
  }

  #json(tree: Tree): unknown {
    if (tree.kind === 'list') return tree.items.map((item) => this.#json(item));
    if (tree.kind === 'mapping')
      return Object.fromEntries([...tree.entries].map(([key, { value }]) => [key, this.#json(value)]));
    const { text, value, offset } = tree;
    if (typeof value !== 'number') return typeof value === 'boolean' || value === null ? value : text;
    const isExact = Math.abs(value) <= Number.MAX_SAFE_INTEGER && !/^[-+]?0[\dxo]/.test(text);
    return isExact
      ? value
      : this.#mistakes.add(offset, 'As a number, this would not be kept as it is written. Put it in quotes.');
  }
}

/** `x-` keys are for anchors, and `$schema` is how a JSON file names its schema. */
const isIgnored = (key: string): boolean => key.startsWith('x-') || key === '$schema';

const subjectFor = (key: string): string => `The value of ${/^[\w.-]{1,63}$/.test(key) ? key : 'this key'}`;

function kindOf(shape: Shape): Tree['kind'] {
  if (shape instanceof z.ZodArray) return 'list';
  return shape instanceof z.ZodObject || shape instanceof z.ZodRecord ? 'mapping' : 'scalar';
}
