import { appendFile, lstat, mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Archive } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import type { Basics } from '../../lib/index.ts';
import { packageFile } from '../../lib/package-root.ts';
import { installArchive } from '../../storage/zip/unzip.ts';
import { fileOfResult } from '../../storage/zip/zip-folder.ts';
import { customBuildCommand } from '../build-command.ts';
import type { BuildSecret } from '../build-secret.ts';
import type { Build, Builds } from '../index.ts';
import { singleFileName } from '../languages.ts';
import { styleOf } from '../styles.ts';
import { certificatesIn } from './credentials.ts';
import type { Interpreters, Runtime } from './interpreters.ts';
import type { CodeSource } from './load-function.ts';
import type { Variables } from './programs.ts';
import { openingsFor } from './registry-openings.ts';
import { registrySettings } from './registry-settings.ts';
import { removeTree } from './remove-tree.ts';
import { refusedConnection } from './sandbox/hints.ts';
import { TenantProcess } from './tenant-process.ts';
import type { Watchdog } from './watchdog.ts';
import { type Site, Workspace } from './workspace.ts';

export interface ProcessBuildDeps {
  readonly code: CodeSource;
  readonly site: Site;
  readonly interpreters: Interpreters;
  readonly watchdog: Watchdog;
  readonly dataDir: string;
  readonly buildMemory: string;
  /** The server's environment. */
  readonly variables: Variables;
}

type LocalBuild = Build & Runtime;

/** It has a folder for each namespace's UID. */
export const buildCachesIn = (dataDir: string): string => join(dataDir, 'build-cache');

/** Runs builds as child processes, isolated as hosts are. */
export class ProcessBuilds implements Builds {
  readonly #basics: Basics;
  readonly #deps: ProcessBuildDeps;

  constructor(basics: Basics, deps: ProcessBuildDeps) {
    this.#basics = basics;
    this.#deps = deps;
  }

  async build(build: Build, signal: AbortSignal): Promise<Archive> {
    const runtime = await this.#deps.interpreters.runtimeFor(build.environment, signal);
    const workspace = new Workspace(this.#deps.site, 'build', 'build');
    try {
      return await this.#build({ ...build, ...runtime }, workspace, signal);
    } finally {
      await workspace.remove(this.#basics.log);
    }
  }

  clear(namespace: NamespaceId): Promise<void> {
    return removeTree(this.#cacheOf(namespace));
  }

  async #build(build: LocalBuild, workspace: Workspace, signal: AbortSignal): Promise<Archive> {
    const { archives, unzipLimits } = this.#deps.code;
    await this.#placeSource(build, workspace);
    const custom = customBuildCommand(build);
    const { language, secret } = build;
    const variables = {
      ...(await this.#lendSettings(build, workspace)),
      ...(language === 'go' && !custom && !secret && (await this.#lendGoCache(build.namespace, workspace))),
      SRC_PKG: workspace.inside('source'),
      DEPLOY_PKG: workspace.inside('result'),
      TENANTRY_STYLE: styleOf(build.pkg),
    };
    const launcher = secret ? await lendSecret(secret, workspace) : [];

    signal.throwIfAborted();
    const child = new TenantProcess({
      workspace,
      interpreter: build.interpreter,
      command: [...launcher, ...(custom ?? ['sh', packageFile(`dist/runtimes/${language}/build.sh`)])],
      folder: 'source',
      variables,
      output: (text) => build.log(text),
    });
    this.#deps.watchdog.watch(child, this.#deps.buildMemory);
    const kill = (): void => child.kill();
    signal.addEventListener('abort', kill);
    const { succeeded, how } = await child.closed;
    signal.removeEventListener('abort', kill);
    signal.throwIfAborted();
    if (!succeeded)
      throw (
        workspace.lackOfRoom() ?? new Error([`The build ${how}.`, ...this.#hintsFor(workspace)].join(' '))
      );

    // Nothing of the sandbox runs any more, so no file can turn into a link while it is being read.
    const file = await fileOfResult(
      workspace.written('result'),
      workspace.reserved('result.zip'),
      unzipLimits,
    );
    const archive = await archives.packFile(build.namespace.uid, file);
    if (signal.aborted) await archives.discard(build.namespace.uid, archive);
    signal.throwIfAborted();
    return archive;
  }

  async #placeSource({ namespace, pkg, language }: LocalBuild, workspace: Workspace): Promise<void> {
    const { cluster, archives, unzipLimits } = this.#deps.code;
    const [download, fetched] = [workspace.reserved('download'), workspace.reserved('fetched')];
    await archives.saveTo(
      namespace.uid,
      (await cluster.get(kinds.package, pkg.metadata))?.spec.source,
      download,
    );
    await installArchive(download, fetched, false, unzipLimits);
    const source = workspace.outside('source');
    if ((await lstat(fetched)).isDirectory()) return rename(fetched, source);
    await mkdir(source);
    await rename(fetched, join(source, singleFileName[language]));
  }

  /** Puts the machine's registry settings in the workspace, and resolves to the variables that go with them. */
  async #lendSettings(
    { language, secret }: LocalBuild,
    workspace: Workspace,
  ): Promise<Record<string, string>> {
    const { SSL_CERT_DIR } = this.#deps.variables;
    const settings = await registrySettings(language, this.#deps.variables, secret);
    const variables = Object.fromEntries(settings.variables);
    const files = [...settings.files];
    for (const [name, path] of settings.certificates) {
      const certificates = certificatesIn(await readFile(path, 'utf8').catch(() => ''));
      if (!certificates) continue;
      files.push([`certificates/${name}.pem`, certificates]);
      variables[name] = workspace.inside(`certificates/${name}.pem`);
    }
    for (const [name, text] of files) {
      await mkdir(dirname(workspace.outside(name)), { recursive: true });
      await writeFile(workspace.outside(name), text);
    }
    // Only the machine's settings open addresses. A secret is a tenant's, and may name any.
    if (this.#deps.site.sandbox?.hasOwnNetwork) workspace.open(await openingsFor(settings));
    for (const folder of SSL_CERT_DIR?.split(':').filter(Boolean) ?? []) workspace.show(folder);
    return {
      ...variables,
      ...(SSL_CERT_DIR && { SSL_CERT_DIR }),
      COMPOSER_HOME: workspace.inside('.composer'),
    };
  }

  /**
   * One for each tenant. It is on disk, so only our own command gets it, and only with no secret to set its flags:
   * that runs nothing of the tenant's, and adds no more to it than fits in the build's bounded folders.
   */
  async #lendGoCache(namespace: NamespaceId, workspace: Workspace): Promise<Record<string, string>> {
    const folder = this.#cacheOf(namespace);
    if ((await bytesIn(folder)) > this.#deps.site.roomBytes.build) await removeTree(folder);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return { GOCACHE: join(workspace.lend(folder, '/cache'), 'go-build') };
  }

  #hintsFor({ enclosure }: Workspace): string[] {
    const limit = this.#deps.site.roomBytes.build;
    const room = `If it ran out of space: a build may write ${limit / 2 ** 20} MiB (TENANTRY_BUILD_FILES).`;
    return [
      enclosure && enclosure.usedBytes > limit / 2 && room,
      enclosure?.wasRefused && refusedConnection,
    ].filter((hint) => typeof hint === 'string');
  }

  #cacheOf({ uid }: NamespaceId): string {
    return join(buildCachesIn(this.#deps.dataDir), uid);
  }
}

/**
 * Puts the secret in the workspace, and resolves to the start of a command that sets its variables. They are set
 * inside the sandbox, since one such as LD_PRELOAD would take over the programs that make the sandbox.
 */
async function lendSecret({ variables, files }: BuildSecret, workspace: Workspace): Promise<string[]> {
  for (const { path, text } of files) {
    await mkdir(dirname(workspace.outside(path)), { recursive: true });
    // After the machine's settings, if the file has any: the last line for a setting counts.
    await appendFile(workspace.outside(path), text, { mode: 0o600 });
  }
  const exports = variables.map(([name, value]) => `export ${name}='${value.replaceAll("'", `'\\''`)}'\n`);
  await writeFile(workspace.outside('variables.sh'), exports.join(''), { mode: 0o600 });
  // One stream, so that nothing can come between the halves of a credential and hide it from the log's filter.
  return ['sh', '-c', 'exec 2>&1; . "$0" && exec "$@"', workspace.inside('variables.sh')];
}

async function bytesIn(folder: string): Promise<number> {
  let bytes = 0;
  for (const name of await readdir(folder, { recursive: true }).catch(() => []))
    bytes += (await lstat(join(folder, name)).catch(() => undefined))?.size ?? 0;
  return bytes;
}
