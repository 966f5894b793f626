import { randomUUID } from 'node:crypto';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { messageOf } from '../../lib/errors.ts';
import type { Finding } from '../../manifests/steps.ts';
import type { Wanted } from '../../manifests/wanted.ts';
import type { HandlerStyle, Language } from '../api/generated/operations.ts';
import type { Client } from '../commands/client.ts';
import { codeDigest } from '../deploy/digest.ts';
import { leftOutLines } from '../deploy/left-out.ts';
import { type Code, lint } from '../deploy/lint.ts';
import { onServer, requireNeededFiles } from '../deploy/needed.ts';
import { openSource, type Source, withOwnFileName } from '../deploy/source.ts';
import { Failure } from '../failure.ts';
import type { LocalCode, ReadManifest } from '../manifest/index.ts';
import { dim } from '../terminal/text.ts';
import type { Step } from './compare.ts';
import { grouped, pathOf } from './step-text.ts';

/** Where a source's content lies in the spool. */
interface Kept {
  readonly path: string;
  readonly isZip: boolean;
  readonly position: number;
  readonly length: number;
}

type Deployed = Pick<Step, 'kind' | 'tenant' | 'name'>;

interface Use {
  readonly language: Language | undefined;
  readonly entrypoint: string | undefined;
  readonly style: HandlerStyle | undefined;
  readonly hasBuildSecret: boolean;
}

/**
 * The code that steps will send. Each source is zipped once and kept on disk, so memory holds only those in
 * use, and every tenant gets what was checked, whatever happens to the files meanwhile.
 */
export class Sources {
  readonly #client: Client;
  readonly #manifest: ReadManifest;
  readonly #options: { readonly lint: boolean; readonly dryRun?: boolean };
  /** By location. */
  readonly #kept = new Map<string, Kept>();
  /** The sources that have passed, each with a use, and the style that their lint told. */
  readonly #passed = new Map<string, HandlerStyle | undefined>();
  #spool: Promise<FileHandle> | undefined;
  #spooledBytes = 0;

  constructor(client: Client, manifest: ReadManifest, options: { lint: boolean; dryRun?: boolean }) {
    this.#client = client;
    this.#manifest = manifest;
    this.#options = options;
  }

  /** Makes the checks of `fn deploy`, once for each way in which a source is used. */
  check(steps: readonly Step[]): Promise<Finding[]> {
    return this.#check(steps.filter(({ needsCode }) => needsCode));
  }

  /** The manifest, with the `codeStyle` of each function that is named as `tenant/name` and passes its lint. */
  async withStyles(wanted: Wanted, names: readonly string[]): Promise<Wanted> {
    const functions = names.map((each) => {
      const [tenant = '', name = ''] = each.split('/');
      return { kind: 'FUNCTION', tenant, name } as const;
    });
    await this.#check(functions);
    // Through JSON, since tenants that share an alias share its objects too.
    const styled: Wanted = JSON.parse(JSON.stringify(wanted));
    for (const each of functions) {
      const fn = styled.tenants?.[each.tenant]?.functions?.[each.name];
      if (fn) fn.codeStyle = this.#passed.get(this.#keyOf(each));
    }
    return styled;
  }

  async #check(withCode: readonly Deployed[]): Promise<Finding[]> {
    const findings: Finding[] = [];
    for (const [local, users] of grouped(withCode, (step) => this.#localOf(step))) {
      let opening: Promise<Source> | undefined;
      for (const [key, [step]] of grouped(users, (user) => this.#keyOf(user))) {
        if (!step || this.#passed.has(key)) continue;
        try {
          opening ??= this.#open(local);
          this.#passed.set(key, await this.#checkUse(await opening, this.#useOf(step)));
        } catch (error) {
          if (!(error instanceof Failure) || error.kind !== 'failed') throw error;
          findings.push({ path: [...pathOf(step), 'path'], message: error.message });
        }
      }
    }
    return findings;
  }

  /** For a step that has been checked. An upload serves one deploy, so each gets its own. */
  async codeFor(step: Step): Promise<Code> {
    const { isZip, position, length } = this.#keptFor(step);
    const content = Buffer.alloc(length);
    await (await this.#spool)?.read(content, 0, length, position);
    return isZip ? { upload: await this.#client.api.upload(content) } : { code: String(content) };
  }

  /** A message about the step's code, with the name that its file has here. */
  inOwnNames(step: Step, message: string): string {
    const kept = step.needsCode && this.#keptFor(step);
    return kept && !kept.isZip ? withOwnFileName(message, kept.path) : message;
  }

  async close(): Promise<void> {
    await this.#spool?.then(
      (file) => file.close(),
      () => {},
    );
  }

  async #open({ location, digest }: LocalCode): Promise<Source> {
    const { shell, out } = this.#client;
    const path = (relative(shell.cwd, location) || '.').replace(/^-$/, './-');
    const source = await openSource(shell, path);
    // Otherwise the tenants that need no step would be left with other code than the rest.
    if ((await codeDigest(shell, path)) !== digest)
      throw new Failure(
        'failed',
        `${path} changed while it was being read. Apply again. If this command's output is saved there, list that file in .tenantryignore.`,
      );
    const leftOut = (source.folder?.leftOut ?? []).filter(
      ({ reason }) => reason !== 'manifest' && reason !== 'clutter',
    );
    for (const line of leftOutLines(leftOut)) out.remark(dim(path === '.' ? line : `${path}: ${line}`));
    if (!this.#options.dryRun && !this.#kept.has(location)) await this.#keep(location, source);
    return source;
  }

  async #keep(location: string, { path, content }: Source): Promise<void> {
    const bytes = 'zip' in content ? content.zip : Buffer.from(content.code);
    const position = this.#spooledBytes;
    this.#spooledBytes += bytes.length;
    try {
      this.#spool ??= openNameless();
      const file = await this.#spool;
      for (let done = 0; done < bytes.length; )
        done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
    } catch (error) {
      throw new Failure('failed', `Cannot keep a copy of ${path} in ${tmpdir()}: ${messageOf(error)}`);
    }
    this.#kept.set(location, { path, isZip: 'zip' in content, position, length: bytes.length });
  }

  async #checkUse(
    source: Source,
    { language, entrypoint, style, hasBuildSecret }: Use,
  ): Promise<HandlerStyle | undefined> {
    const { api } = this.#client;
    const target = { entrypoint, style: style && onServer(style), hasBuildSecret };
    await requireNeededFiles(source, language ?? null, target);
    if (!this.#options.lint || !language) return undefined;
    const { content } = source;
    // A token that may only read cannot upload.
    const code =
      'code' in content
        ? content
        : this.#options.dryRun
          ? { archiveBase64: content.zip.toString('base64') }
          : { upload: await api.upload(content.zip) };
    const advice = 'Name what to call with the key entrypoint, and how with style.';
    const { findings, style: told } = await lint(api, source, code, { language, entrypoint, style }, advice);
    const heading = `${source.path} fails its check. (--no-lint skips it.)`;
    if (findings.length > 0) throw new Failure('failed', [heading, ...findings].join('\n'));
    return told;
  }

  #keyOf(fn: Deployed): string {
    return JSON.stringify([this.#localOf(fn).location, this.#useOf(fn)]);
  }

  #useOf({ tenant, name }: Deployed): Use {
    const { functions, environments } = this.#manifest.wanted.tenants?.[tenant ?? ''] ?? {};
    const { environment = '', language, entrypoint, style, buildSecret } = functions?.[name] ?? {};
    const hasBuildSecret = Boolean(buildSecret);
    return { language: language ?? environments?.[environment]?.language, entrypoint, style, hasBuildSecret };
  }

  #localOf({ tenant, name }: Deployed): LocalCode {
    const local = this.#manifest.codeOf(tenant ?? '', name);
    if (local) return local;
    throw new Failure('failed', `The server asks for code for ${tenant}/${name}, and the manifest has none.`);
  }

  #keptFor(step: Step): Kept {
    const kept = this.#kept.get(this.#localOf(step).location);
    if (!kept) throw new Error(`The code of ${step.name} was not checked.`);
    return kept;
  }
}

/** A file with no name leaves nothing behind when the process is killed. */
async function openNameless(): Promise<FileHandle> {
  const path = join(tmpdir(), `tenantry-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await rm(path);
  return file;
}
