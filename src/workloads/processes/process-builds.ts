import { lstat, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Archive } from '../../cluster/fission.ts';
import { kinds } from '../../cluster/kinds.ts';
import type { NamespaceId } from '../../cluster/objects.ts';
import type { Basics } from '../../lib/index.ts';
import { packageFile } from '../../lib/package-root.ts';
import { installArchive } from '../../storage/zip/unzip.ts';
import { fileOfResult } from '../../storage/zip/zip-folder.ts';
import { customBuildCommand } from '../build-command.ts';
import type { Build } from '../index.ts';
import { type Language, singleFileName } from '../languages.ts';
import { certificatesIn } from './credentials.ts';
import type { Interpreter } from './interpreters.ts';
import type { CodeSource } from './load-function.ts';
import type { Variables } from './programs.ts';
import { registrySettings } from './registry-settings.ts';
import { removeTree } from './remove-tree.ts';
import { TenantProcess } from './tenant-process.ts';
import type { Watchdog } from './watchdog.ts';
import { type Site, Workspace } from './workspace.ts';

export interface BuildOptions extends CodeSource {
  readonly dataDir: string;
  readonly buildMemory: string;
  /** The server's environment. */
  readonly variables: Variables;
}

interface LocalBuild extends Build {
  readonly language: Language;
  readonly interpreter: Interpreter;
}

/** It has a folder for each namespace's UID. */
export const buildCachesIn = (dataDir: string): string => join(dataDir, 'build-cache');

/** Runs builds as child processes, isolated as hosts are. */
export class ProcessBuilds {
  readonly #basics: Basics;
  readonly #options: BuildOptions;
  readonly #site: Site;
  readonly #watchdog: Watchdog;
  readonly #running = new Set<{ uid: string; stop: AbortController; done: Promise<Archive> }>();

  constructor(basics: Basics, options: BuildOptions, site: Site, watchdog: Watchdog) {
    this.#basics = basics;
    this.#options = options;
    this.#site = site;
    this.#watchdog = watchdog;
  }

  run(build: LocalBuild, signal: AbortSignal): Promise<Archive> {
    const stop = new AbortController();
    const workspace = new Workspace(this.#site, 'build');
    const done = this.#build(build, workspace, AbortSignal.any([signal, stop.signal])).finally(async () => {
      await workspace.remove(this.#basics.log);
      this.#running.delete(running);
    });
    const running = { uid: build.namespace.uid, stop, done };
    this.#running.add(running);
    return done;
  }

  /** Stops the namespace's builds, and removes its cache. */
  async clear(namespace: NamespaceId): Promise<void> {
    await this.stop(namespace);
    await removeTree(this.#cacheOf(namespace));
  }

  /** Stops the builds of one namespace, or of all. */
  async stop(namespace?: NamespaceId): Promise<void> {
    const builds = [...this.#running].filter(({ uid }) => !namespace || uid === namespace.uid);
    for (const { stop } of builds) stop.abort(new Error('The build was stopped.'));
    await Promise.allSettled(builds.map(({ done }) => done));
  }

  async #build(build: LocalBuild, workspace: Workspace, signal: AbortSignal): Promise<Archive> {
    const { archives, unzipLimits, buildMemory } = this.#options;
    await this.#placeSource(build, workspace);
    const variables = {
      ...(await this.#lendSettings(build.language, workspace)),
      ...(build.language === 'go' && (await this.#lendGoCache(build.namespace, workspace))),
      SRC_PKG: workspace.inside('source'),
      DEPLOY_PKG: workspace.inside('result'),
    };

    signal.throwIfAborted();
    const child = new TenantProcess({
      workspace,
      interpreter: build.interpreter,
      command: customBuildCommand(build) ?? ['sh', packageFile(`dist/runtimes/${build.language}/build.sh`)],
      folder: 'source',
      variables,
      output: (text) => build.log(text),
    });
    this.#watchdog.watch(child, buildMemory);
    const kill = (): void => child.kill();
    signal.addEventListener('abort', kill);
    const { succeeded, how } = await child.closed;
    signal.removeEventListener('abort', kill);
    signal.throwIfAborted();
    if (!succeeded) throw workspace.lackOfRoom() ?? new Error(`The build ${how}.`);

    // Nothing of the sandbox runs any more, so no file can turn into a link while it is being read.
    const file = await fileOfResult(
      workspace.outside('result'),
      workspace.reserved('result.zip'),
      unzipLimits,
    );
    const archive = await archives.packFile(build.namespace.uid, file);
    if (signal.aborted) await archives.discard(build.namespace.uid, archive);
    signal.throwIfAborted();
    return archive;
  }

  async #placeSource({ namespace, pkg, language }: LocalBuild, workspace: Workspace): Promise<void> {
    const { cluster, archives, unzipLimits } = this.#options;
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
  async #lendSettings(language: Language, workspace: Workspace): Promise<Record<string, string>> {
    const { SSL_CERT_DIR } = this.#options.variables;
    const settings = await registrySettings(language, this.#options.variables);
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
    for (const folder of SSL_CERT_DIR?.split(':').filter(Boolean) ?? []) workspace.show(folder);
    return {
      ...variables,
      ...(SSL_CERT_DIR && { SSL_CERT_DIR }),
      COMPOSER_HOME: workspace.inside('.composer'),
    };
  }

  /** One for each tenant, since a build can put what it likes in it. */
  async #lendGoCache(namespace: NamespaceId, workspace: Workspace): Promise<Record<string, string>> {
    await mkdir(this.#cacheOf(namespace), { recursive: true, mode: 0o700 });
    const cache = workspace.lend(this.#cacheOf(namespace), '/cache');
    return { GOCACHE: join(cache, 'go-build'), GOMODCACHE: join(cache, 'go-modules') };
  }

  #cacheOf({ uid }: NamespaceId): string {
    return join(buildCachesIn(this.#options.dataDir), uid);
  }
}
