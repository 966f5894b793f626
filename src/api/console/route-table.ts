import type { Route } from './route.ts';
import { functionChangeRoutes } from './routes/function-changes.ts';
import { functionReadRoutes } from './routes/function-reads.ts';
import { invokeRoute } from './routes/invoke.ts';
import { lintRoute } from './routes/lint.ts';
import { listRoutes } from './routes/lists.ts';
import { loginRoutes } from './routes/login.ts';
import { timeTriggerRoutes } from './routes/time-triggers.ts';

/** Every route of the console API. The server, the OpenAPI document and the isolation tests all go by it. */
export const consoleRoutes: readonly Route[] = [
  ...loginRoutes,
  ...listRoutes,
  ...functionReadRoutes,
  ...functionChangeRoutes,
  invokeRoute,
  ...timeTriggerRoutes,
  lintRoute,
];

const patterns = consoleRoutes.map((route) => ({
  route,
  pattern: new RegExp(`^${route.path.replace('{name}', '([^/]+)')}/?$`),
}));

/** The routes of any method at a path, each with what stands for its `{name}`. */
export function routesAt(path: string): Array<{ route: Route; name: string }> {
  return patterns.flatMap(({ route, pattern }) => {
    const match = pattern.exec(path);
    return match ? [{ route, name: match[1] ?? '' }] : [];
  });
}
