import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Handler } from './call.ts';
import { findScript, parseEntrypoint } from './entrypoint.ts';
import { defaultHandler, findExport, namedHandler } from './exports.ts';
import { importScript } from './import-script.ts';
import { LoadError } from './load-failure.ts';

/** `codePath` is an unpacked archive, or a single file of inline code. */
export async function loadHandler(codePath: string, entrypoint: string): Promise<Handler> {
  if (!existsSync(codePath)) throw new LoadError(`The function's code (${basename(codePath)}) is missing.`);
  // Node reports modules by their real paths.
  const root = realpathSync(codePath);
  const { file, exportName } = parseEntrypoint(entrypoint);
  const isInline = !statSync(root).isDirectory();

  const script = isInline ? root : findScript(root, file);
  const exported = await importScript(script, root);
  const label = isInline ? 'The code' : script.slice(root.length + 1);

  if (exportName) return namedHandler(exported, exportName, label);
  // A single file needs no naming, so a bare word may well mean an export.
  if (isInline && typeof findExport(exported, file) === 'function')
    return namedHandler(exported, file, label);
  return defaultHandler(exported, label);
}
