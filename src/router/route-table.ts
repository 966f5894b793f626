import { byPrecedence, type Route } from './route.ts';

interface Node {
  children?: Map<string, Node>;
  routes: readonly Route[];
}

/** Routes in a tree of their literal segments, so that no lookup or change depends on how many there are. */
export class RouteTable {
  readonly #root: Node = { routes: [] };

  add(route: Route): void {
    let node = this.#root;
    for (const segment of segmentsOf(route.pattern.stem)) {
      node.children ??= new Map();
      const child = node.children.get(segment) ?? { routes: [] };
      node.children.set(segment, child);
      node = child;
    }
    node.routes = [...node.routes, route].sort(byPrecedence);
  }

  delete(route: Route): void {
    const segments = segmentsOf(route.pattern.stem);
    const nodes = this.#walk(segments);
    const node = nodes[segments.length];
    if (!node) return;
    node.routes = node.routes.filter((other) => other !== route);
    for (let depth = segments.length; depth > 0 && isEmpty(nodes[depth]); depth--) {
      nodes[depth - 1]?.children?.delete(segments[depth - 1] as string);
    }
  }

  /** The first route that passes the test, among those whose stem begins the path: longest stem first. */
  find(path: string, test: (route: Route) => boolean): Route | undefined {
    return findBelow(this.#root, path, path.indexOf('/'), test);
  }

  /** The routes with exactly this stem, in order of precedence. */
  at(stem: string): readonly Route[] {
    return this.#nodeAt(stem)?.routes ?? [];
  }

  /** The routes with this stem or a longer one. */
  below(stem: string): Route[] {
    const nodes = [this.#nodeAt(stem)];
    for (const node of nodes) for (const child of node?.children?.values() ?? []) nodes.push(child);
    return nodes.flatMap((node) => node?.routes ?? []);
  }

  #nodeAt(stem: string): Node | undefined {
    const segments = segmentsOf(stem);
    return this.#walk(segments)[segments.length];
  }

  /** The root and each node along the segments, as far as they exist. */
  #walk(segments: readonly string[]): Node[] {
    const nodes = [this.#root];
    for (const segment of segments) {
      const child = nodes.at(-1)?.children?.get(segment);
      if (!child) break;
      nodes.push(child);
    }
    return nodes;
  }
}

/** `slash` is where the path's next segment begins, or -1. Every call comes here, so the path is not split. */
function findBelow(
  node: Node,
  path: string,
  slash: number,
  test: (route: Route) => boolean,
): Route | undefined {
  if (slash < 0 || !node.children) return node.routes.find(test);
  const next = path.indexOf('/', slash + 1);
  const child = node.children.get(path.slice(slash + 1, next < 0 ? path.length : next));
  return (child && findBelow(child, path, next, test)) ?? node.routes.find(test);
}

function segmentsOf(path: string): string[] {
  return path.split('/').slice(1);
}

function isEmpty(node: Node | undefined): boolean {
  return node?.routes.length === 0 && !node.children?.size;
}
