import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { findScript, parseEntrypoint } from './entrypoint.ts';
import { chooseExport, findExport, isCallable, styleNamed } from './exports.ts';
import { importScript } from './import-script.ts';
import { LoadError } from './load-failure.ts';
import type { Handler, Host, Service } from './service.ts';
import type { Target } from './specialization.ts';
import { appService } from './styles/app.ts';
import { prepareApp } from './styles/app-start.ts';
import { fetchService } from './styles/fetch.ts';
import { fissionService } from './styles/fission.ts';
import { lambdaService } from './styles/lambda.ts';
import { Listeners } from './styles/listeners.ts';
import { nameFilesFrom } from './traces.ts';

export async function loadService(target: Target, host: Host): Promise<Service> {
  const { codePath, entrypoint } = target;
  const style = styleNamed(target.style);
  if (!existsSync(codePath)) throw new LoadError(`The function's code (${basename(codePath)}) is missing.`);
  // Node reports modules by their real paths.
  const root = realpathSync(codePath);
  const isInline = !statSync(root).isDirectory();
  nameFilesFrom(root, isInline);
  process.chdir(isInline ? dirname(root) : root);
  process.env.PWD = process.cwd();

  const { file, exportName } = parseEntrypoint(entrypoint);

  async function load() {
    const script = isInline
      ? root
      : style === 'app'
        ? await prepareApp(root, file)
        : findScript(root, file, style);
    const label = isInline ? 'The code' : script.slice(root.length + 1);
    const exported = await importScript(script, root, style === 'app');
    // A single file needs no naming, so a bare word may well mean an export.
    const name = exportName || (isInline && isCallable(findExport(exported, file)) ? file : '');
    return { script, isNamed: name !== '', ...chooseExport(exported, name, style, label) };
  }

  async function loadHandler(): Promise<Handler> {
    const { found, problem } = await load();
    if (problem) throw problem;
    return found as Handler;
  }

  if (style === 'fission') return fissionService(await loadHandler(), host);
  // Otherwise Express, among others, sends its stack traces to callers.
  process.env.NODE_ENV ??= 'production';
  const listeners = new Listeners(host);
  if (style === 'app') return appService(load, listeners, host);
  return (style === 'fetch' ? fetchService : lambdaService)(await loadHandler());
}
