import { writeFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { type Cli, writeFiles } from './cli.ts';

/** A folder with these files, and commands that run in it. `write` replaces its manifest. */
export function project(outside: Cli, files: Record<string, string> = {}) {
  const path = writeFiles(files);
  const cli = outside.with({}, { cwd: path('.') });
  return {
    cli,
    path,
    write: (manifest: object) =>
      writeFileSync(path('tenantry.yaml'), stringify(manifest, { aliasDuplicateObjects: false })),
    /** The steps of an apply that must succeed. */
    steps: async (...options: string[]) => inBrief((await cli.json('apply', ...options)).steps),
  };
}

/** Such as `CREATE FUNCTION acme/hello`, sorted, and with the outcome unless that is DONE. */
export function inBrief(steps): string[] {
  return steps
    .map(({ action, kind, tenant, name, outcome }) => {
      const subject = tenant && kind !== 'TENANT' ? `${tenant}/${name}` : name;
      return `${action} ${kind} ${subject}${outcome === 'DONE' ? '' : ` ${outcome}`}`;
    })
    .sort();
}

/** An ES module that loads only once the gate has answered. */
export const loadingAfter = (gateUrl: string, body: string): string =>
  `await fetch('${gateUrl}'); export default () => ({ status: 200, body: '${body}' });`;
