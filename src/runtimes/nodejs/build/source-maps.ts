import { parseTsconfig } from 'get-tsconfig';

const endsInTsc = /(?:^|&&)\s*tsc(?:\s+(?:-p|--project)\s+([\w./-]+\.json))?\s*$/;

/**
 * Whether the script ends by running `tsc` on a project that has no wish about source maps. Without them, the
 * traces in its log would name files that exist only on the server.
 */
export function lacksSourceMaps(buildScript: string): boolean {
  const [command, project = 'tsconfig.json'] = endsInTsc.exec(buildScript) ?? [];
  if (!command || /\bcd\b/.test(buildScript)) return false;
  try {
    const { sourceMap, inlineSourceMap } = parseTsconfig(project).compilerOptions ?? {};
    return sourceMap === undefined && inlineSourceMap === undefined;
  } catch {
    // tsc says better what is wrong with the file.
    return false;
  }
}
