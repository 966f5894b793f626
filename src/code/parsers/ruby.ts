import { AliasMethodNode, CallNode, ClassNode, DefNode, loadPrism, ModuleNode, type Node } from '@ruby/prism';
import { maxProblems, type Parsed, type ParseRequest, type Presence } from './protocol.ts';

const parseRuby = await loadPrism();
const definers = ['define_method', 'define_singleton_method', 'include', 'extend', 'eval'];

export function parse({ source, symbol }: ParseRequest): Parsed {
  const { value, errors } = parseRuby(source);
  const problems = errors.slice(0, maxProblems).map(({ message, location }) => ({
    message,
    line: location.startLine(),
    column: location.startCodeUnitsColumn('utf-16') + 1,
  }));
  return { problems, presence: symbol && problems.length === 0 ? find(value, symbol) : undefined };
}

function find(program: Node, symbol: string): Presence {
  let presence: Presence = 'missing';
  const topLevel = [program];
  for (const node of topLevel) {
    if (node instanceof DefNode && node.name === symbol) return 'present';
    if (node instanceof DefNode || node instanceof ClassNode || node instanceof ModuleNode) continue;
    if (node instanceof AliasMethodNode || (node instanceof CallNode && definers.includes(node.name)))
      presence = 'unknown';
    for (const child of node.compactChildNodes()) topLevel.push(child);
  }
  return presence;
}
