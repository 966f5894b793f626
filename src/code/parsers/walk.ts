/**
 * Visits each object of a syntax tree that is plain data, with its parent, but not what lies within one that
 * `enters` turns down. Trees can be too deep to recurse.
 */
export function walk<Node extends object>(
  root: Node,
  visit: (node: Node, parent: Node) => void,
  enters: (node: Node) => boolean = () => true,
): void {
  const pending: [node: Node, parent: Node][] = [[root, root]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, parent] = next;
    visit(node, parent);
    if (!enters(node)) continue;
    for (const child of Object.values(node).flat()) {
      if (typeof child === 'object' && child !== null) pending.push([child, node]);
    }
  }
}
