import type { Build } from './index.ts';

/** As Fission's builders take it: one text, split on spaces and run with no shell. */
export function buildCommandOf({ pkg, environment }: Build): string {
  return (pkg.spec.buildcmd || environment.spec.builder?.command || '').trim();
}

/** The command to run in place of a built-in language's own build. Fission's stock images call theirs `build`. */
export function customBuildCommand(build: Build): string[] | undefined {
  const command = buildCommandOf(build);
  return ['', 'build', '/build'].includes(command) ? undefined : command.split(/ +/);
}
