// Reads YAML into a tree whose every part knows its place. The library only parses: its own search for an
// anchor, and for a duplicate key, takes time in proportion to the file for each alias and key.
import {
  type ErrorCode,
  isAlias,
  isMap,
  isScalar,
  type ParsedNode,
  parseAllDocuments,
  type YAMLMap,
} from 'yaml';
import type { Mistakes } from './mistakes.ts';

interface Placed {
  readonly offset: number;
  /** About how many characters it would take with its aliases written out. */
  readonly size: number;
}

export interface Scalar extends Placed {
  readonly kind: 'scalar';
  /** As it is written, less any quotes. */
  readonly text: string;
  /** What YAML takes it for. */
  readonly value: unknown;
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
}

/** An alias is the very object that its anchor is. */
export type Tree = Scalar | List | Mapping;

const maxExpandedMiB = 64;
const maxDepth = 64;
/** What a value counts for beside its text, so that a mass of empty ones is refused too. */
const overhead = 8;

const quoteIt = 'If this is text, put it in quotes.';
const indentation = 'Check the indentation, and put text that holds ": " in quotes.';

/** The library's own messages may quote the file, and so a secret. */
const syntaxMessages: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'YAML cannot be indented with tabs. Use spaces.',
  BAD_DQ_ESCAPE: 'In double quotes a backslash starts an escape. Use single quotes, and / in a path.',
  BAD_INDENT:
    'This is not indented like the lines that it belongs with, or a bracket before it is not closed.',
  BAD_SCALAR_START: `YAML reserves this first character. ${quoteIt}`,
  BLOCK_AS_IMPLICIT_KEY: `A key cannot start here. ${indentation}`,
  MULTILINE_IMPLICIT_KEY: `A key must be on one line, with ": " after it. ${indentation}`,
  MISSING_CHAR:
    'Something is missing here, such as a closing quote or bracket, a comma, or ": " after a key.',
  RESOURCE_EXHAUSTION: 'This is nested too deeply.',
};
const aliasMessage =
  'A value that starts with * is an alias, and no anchor before it has its name. If this is text, such as a cron expression, put it in quotes.';

/** Undefined for a file with nothing in it. Throws if it is not YAML, and adds other mistakes. */
export function parseTree(text: string, mistakes: Mistakes): Tree | undefined {
  const documents = parseAllDocuments(text, {
    lineCounter: mistakes.lines,
    prettyErrors: false,
    uniqueKeys: false,
    merge: false,
  });
  const linesSeen = new Set<number>();
  for (const { code, pos } of documents.flatMap(({ errors }) => errors)) {
    // One slip leads to several errors on its line.
    const line = mistakes.lineOf(pos[0]);
    if (linesSeen.has(line)) continue;
    linesSeen.add(line);
    const isStarred = /^[^#\n]*?[:,[-] *\*/.test(text.slice(mistakes.lines.lineStarts[line - 1], pos[0] + 1));
    const otherwise = isStarred ? aliasMessage : `This is not valid YAML. ${quoteIt}`;
    mistakes.add(pos[0], syntaxMessages[code] ?? otherwise);
  }
  mistakes.throwIfAny();
  const [first, second] = documents.flatMap(({ contents }) =>
    !contents || (isScalar(contents) && contents.source === '') ? [] : [contents],
  );
  if (second)
    mistakes.add(
      second.range[0],
      'A manifest is one YAML document, and this is a second. Join them, or apply each as a file.',
    );
  return first && new TreeBuilder(mistakes).build(first, 0);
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

  build(node: ParsedNode, depth: number): Tree {
    const [offset] = node.range;
    if (depth > maxDepth) this.#stop(offset, 'This is nested too deeply.');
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
    // Until it is complete, an alias of it would be a loop.
    if (node.anchor) this.#anchors.delete(node.anchor);
    const before = this.#size;
    this.#grow(offset, overhead + (isScalar(node) ? node.source.length : 0));
    const content = isScalar(node)
      ? { kind: 'scalar' as const, text: node.source, value: node.value }
      : isMap(node)
        ? { kind: 'mapping' as const, entries: this.#entries(node, depth + 1) }
        : { kind: 'list' as const, items: node.items.map((item) => this.build(item, depth + 1)) };
    const tree = { ...content, offset, size: this.#size - before };
    if (node.anchor) this.#anchors.set(node.anchor, tree);
    return tree;
  }

  #entries(node: YAMLMap.Parsed, depth: number): Map<string, Entry> {
    const entries = new Map<string, Entry>();
    const merged: Tree[] = [];
    for (const pair of node.items) {
      const [keyOffset] = pair.key.range;
      const key = this.build(pair.key, depth);
      const value = pair.value ? this.build(pair.value, depth) : nothingAt(keyOffset);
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
      else entries.set(key.text, { keyOffset, value });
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
