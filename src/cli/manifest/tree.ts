// Reads YAML into a tree whose every part knows its place. The library only parses: its own search for an
// anchor, and for a duplicate key, takes time in proportion to the file for each alias and key.
import {
  Composer,
  type CST,
  isAlias,
  isMap,
  isScalar,
  Lexer,
  type ParsedNode,
  Parser,
  type YAMLMap,
} from 'yaml';
import { Failure } from '../failure.ts';
import type { Mistakes } from './mistakes.ts';
import { aliasMessage, noBreakMessage, quoteIt, reportSyntax } from './syntax.ts';

interface Placed {
  readonly offset: number;
  /** About how many characters it would take with its aliases written out. */
  readonly size: number;
}

interface Scalar extends Placed {
  readonly kind: 'scalar';
  /** As it is written, less any quotes. */
  readonly text: string;
  /** What YAML takes it for. */
  readonly value: unknown;
  /** Whether it has no quotes, and is no block of lines. */
  readonly isPlain?: boolean;
}

export interface List extends Placed {
  readonly kind: 'list';
  readonly items: readonly Tree[];
}

export interface Mapping extends Placed {
  readonly kind: 'mapping';
  readonly entries: ReadonlyMap<string, Entry>;
}

export interface Entry {
  readonly keyOffset: number;
  readonly value: Tree;
  readonly hasAnchor: boolean;
}

/** An alias is the very object that its anchor is. */
export type Tree = Scalar | List | Mapping;

const maxExpandedMiB = 64;
const maxMillionTokens = 2;
const maxDepth = 64;
const maxErrors = 100;
/** What a value counts for beside its text, so that a mass of empty ones is refused too. */
const overhead = 8;

/** Undefined for a file with nothing in it. Throws if it is not YAML, and adds other mistakes. */
export function parseTree(text: string, mistakes: Mistakes): Tree | undefined {
  // The library does not take a lone CR for a line break, though YAML does.
  const source = text.replace(/\r\n?/g, '\n');
  requireFewTokens(source);
  const composer = new Composer({ uniqueKeys: false, merge: false });
  const documents = [...composer.compose(parseShallow(source, mistakes), true, source.length)];
  reportSyntax(
    source,
    documents.flatMap(({ errors }) => errors),
    mistakes,
  );
  mistakes.throwIfAny();
  const [first, second] = documents.flatMap(({ contents }) =>
    !contents || (isScalar(contents) && contents.source === '') ? [] : [contents],
  );
  if (second)
    mistakes.add(
      second.range[0],
      'A manifest is one YAML document, and this is a second. Join them, or apply each as a file.',
    );
  return first && new TreeBuilder(mistakes).build(first);
}

/** The parser takes hundreds of bytes for each token, and the lexer alone none. */
function requireFewTokens(source: string): void {
  let tokens = 0;
  for (const _ of new Lexer().lex(source)) {
    if (++tokens > maxMillionTokens * 1e6)
      throw new Failure(
        'failed',
        `The manifest has over ${maxMillionTokens} million YAML tokens. Share what repeats through anchors, or split it.`,
      );
  }
}

/** Stops early at deep nesting and at a run of errors, which cost far more than sound tokens do. */
function* parseShallow(source: string, mistakes: Mistakes): Generator<CST.Token> {
  mistakes.lines.addNewLine(0);
  const parser = new Parser(mistakes.lines.addNewLine);
  let errors = 0;
  for (const lexeme of new Lexer().lex(source)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === 'error' && ++errors > maxErrors) return;
    }
    if (parser.stack.length > maxDepth) {
      mistakes.add(parser.offset - 1, 'This is nested too deeply.');
      throw mistakes.failure();
    }
  }
  yield* parser.end();
}

/** The place of the last of the keys that is there. */
export function offsetOf(root: Tree, path: readonly string[]): number {
  let tree = root;
  let { offset } = root;
  for (const key of path) {
    const entry = tree.kind === 'mapping' ? tree.entries.get(key) : undefined;
    const next = tree.kind === 'list' ? tree.items[Number.parseInt(key, 10)] : entry?.value;
    if (!next) break;
    tree = next;
    offset = entry?.keyOffset ?? next.offset;
  }
  return offset;
}

const nothingAt = (offset: number): Scalar => ({
  kind: 'scalar',
  offset,
  size: overhead,
  text: '',
  value: null,
});

class TreeBuilder {
  readonly #mistakes: Mistakes;
  readonly #anchors = new Map<string, Tree>();
  /** The size of all that has been read. */
  #size = 0;

  constructor(mistakes: Mistakes) {
    this.#mistakes = mistakes;
  }

  build(node: ParsedNode): Tree {
    const [offset] = node.range;
    if (isAlias(node)) {
      const target = this.#anchors.get(node.source) ?? this.#stop(offset, aliasMessage);
      this.#grow(offset, target.size);
      return target;
    }
    if (node.tag && !/^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)$/.test(node.tag))
      this.#stop(
        offset,
        `A value that starts with ! has a YAML tag, which a manifest cannot use. ${quoteIt}`,
      );
    if (isScalar(node) && node.type === 'PLAIN') {
      if (node.source.startsWith('\u00a0')) this.#stop(offset, noBreakMessage);
      if (/^[“„‘].*[”“’]$/.test(node.source))
        this.#mistakes.add(offset, 'This is in curly quotes. Use straight ones.');
    }
    // Until it is complete, an alias of it would be a loop.
    if (node.anchor) this.#anchors.delete(node.anchor);
    const before = this.#size;
    this.#grow(offset, overhead + (isScalar(node) ? node.source.length : 0));
    const content = isScalar(node)
      ? { kind: 'scalar' as const, text: node.source, value: node.value, isPlain: node.type === 'PLAIN' }
      : isMap(node)
        ? { kind: 'mapping' as const, entries: this.#entries(node) }
        : { kind: 'list' as const, items: node.items.map((item) => this.build(item)) };
    const tree = { ...content, offset, size: this.#size - before };
    if (node.anchor) this.#anchors.set(node.anchor, tree);
    return tree;
  }

  #entries(node: YAMLMap.Parsed): Map<string, Entry> {
    const entries = new Map<string, Entry>();
    const merged: Tree[] = [];
    for (const pair of node.items) {
      const [keyOffset] = pair.key.range;
      const key = this.build(pair.key);
      const value = pair.value ? this.build(pair.value) : nothingAt(keyOffset);
      const earlier = key.kind === 'scalar' && entries.get(key.text);
      if (key.kind !== 'scalar')
        this.#mistakes.add(keyOffset, `A key cannot be a list or a mapping. ${quoteIt}`);
      else if (key.text === '<<' && isScalar(pair.key) && pair.key.type === 'PLAIN') merged.push(value);
      else if (key.text === '__proto__') this.#mistakes.add(keyOffset, 'No key can be named __proto__.');
      else if (earlier)
        this.#mistakes.add(
          keyOffset,
          `This key is also on line ${this.#mistakes.lineOf(earlier.keyOffset)}. Keep one of them.`,
        );
      else entries.set(key.text, { keyOffset, value, hasAnchor: Boolean(pair.value?.anchor) });
    }
    for (const source of merged.flatMap((each) => (each.kind === 'list' ? each.items : [each]))) {
      if (source.kind !== 'mapping')
        this.#mistakes.add(source.offset, 'Only a mapping can be merged with <<.');
      else for (const [key, entry] of source.entries) if (!entries.has(key)) entries.set(key, entry);
    }
    return entries;
  }

  #grow(offset: number, size: number): void {
    this.#size += size;
    if (this.#size > maxExpandedMiB * 2 ** 20)
      this.#stop(offset, `With its aliases written out, the manifest would be over ${maxExpandedMiB} MiB.`);
  }

  /** For a mistake after which the rest would be misread. */
  #stop(offset: number, message: string): never {
    this.#mistakes.add(offset, message);
    throw this.#mistakes.failure();
  }
}
