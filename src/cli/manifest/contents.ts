// Turns a tenant as it is written into what the server is told: files are read, and code and secrets become digests.
import { sha256 } from '../../lib/hash.ts';
import type { Manifest } from '../../manifests/format.ts';
import type { WantedFunction, WantedTenant } from '../../manifests/wanted.ts';
import { leakMessage } from '../deploy/source.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import type { LocalCode, LocalFiles } from './local-files.ts';

type ValueOf<Named> = NonNullable<Named>[keyof NonNullable<Named>];
type WrittenTenant = ValueOf<Manifest['tenants']>;
type WrittenFunction = ValueOf<Manifest['functions']>;
type SecretSource = ValueOf<ValueOf<Manifest['secrets']>>;

/** The keys that lead to something in the file. */
export type Keys = readonly string[];
export type Report = (keys: Keys, message: string) => undefined;

export interface TenantContents {
  readonly wanted: WantedTenant;
  /** By the function's name. */
  readonly code: Map<string, LocalCode>;
  /** By the secret's name, and then by key. */
  readonly secrets: Record<string, Record<string, SecretValue>>;
}

interface SecretValue {
  readonly value: string;
  readonly digest: { sha256: string; bytes: number };
}

export class ContentsReader {
  readonly #env: Shell['env'];
  readonly #files: LocalFiles;
  readonly #report: Report;
  readonly #secretValues = new Map<string, SecretValue>();
  /** The files that no function's code may hold, and where each is first named. */
  readonly #privateFiles = new Map<string, Keys>();

  constructor({ env }: Shell, files: LocalFiles, report: Report) {
    this.#env = env;
    this.#files = files;
    this.#report = report;
  }

  async read(written: WrittenTenant, at: Keys): Promise<TenantContents> {
    const { functions, secrets, configMaps, routes, ...rest } = written;
    const wanted: WantedTenant = rest;
    const code = new Map<string, LocalCode>();
    const values = await this.#each(secrets ?? {}, [...at, 'secrets'], (sources, keys) =>
      this.#each(sources, keys, (source, key) => this.#secretValue(source, key)),
    );
    if (secrets) wanted.secrets = mapValues(values, (secret) => mapValues(secret, ({ digest }) => digest));
    if (configMaps)
      wanted.configMaps = await this.#each(configMaps, [...at, 'configMaps'], (entries, keys) =>
        this.#each(entries, keys, async (entry) =>
          typeof entry === 'string' ? entry : this.#files.text(entry.file),
        ),
      );
    if (functions)
      wanted.functions = await this.#each(functions, [...at, 'functions'], async (fn, keys, name) => {
        const local = await this.#code(fn, keys);
        if (local) code.set(name, local);
        return this.#function(fn, local, keys);
      });
    if (routes)
      wanted.routes = mapValues(routes, ({ functions: targets, ...route }) => ({
        ...route,
        functions: Array.isArray(targets)
          ? targets
          : Object.entries(targets).map(([name, weight]) => ({ name, weight })),
      }));
    return { wanted, code, secrets: values };
  }

  /** For when every tenant has been read, since one's file may lie in another's function. */
  async reportLeaks(): Promise<void> {
    for (const [path, keys] of this.#privateFiles) {
      const sender = await this.#files.senderOf(this.#files.locationOf(path));
      if (sender) this.#report(keys, leakMessage(path, sender));
    }
  }

  async #code({ path, image }: WrittenFunction, at: Keys): Promise<LocalCode | undefined> {
    if (path === undefined)
      return image ? undefined : this.#report(at, 'A function needs the path of its code, or an image.');
    if (image) return this.#report([...at, 'image'], 'A function has a path or an image, not both.');
    return this.#reporting([...at, 'path'], () => this.#files.code(path));
  }

  async #function(written: WrittenFunction, code: LocalCode | undefined, at: Keys): Promise<WantedFunction> {
    const { path: _, variablesFile, ...settings } = written;
    const wanted: WantedFunction = settings;
    if (variablesFile !== undefined) {
      const keys = [...at, 'variablesFile'];
      const fromFile = await this.#reporting(keys, () => this.#files.variables(variablesFile));
      if (fromFile) this.#keepPrivate(variablesFile, keys);
      wanted.variables = written.variables ? { ...fromFile, ...written.variables } : fromFile;
    }
    if (!code) return wanted;
    if (written.environment) return { ...wanted, codeDigest: code.digest };
    const language = written.language ?? code.language;
    if (!language)
      this.#report([...at, 'path'], `Cannot tell the language of ${code.path}. Add the key language.`);
    return { ...wanted, language, codeDigest: code.digest };
  }

  async #secretValue(source: SecretSource, at: Keys): Promise<SecretValue> {
    const value =
      'file' in source ? await this.#secretFile(source.file, at) : this.#variable(source.variable);
    const known = this.#secretValues.get(value) ?? {
      value,
      digest: { sha256: sha256(value), bytes: Buffer.byteLength(value) },
    };
    this.#secretValues.set(value, known);
    return known;
  }

  async #secretFile(path: string, at: Keys): Promise<string> {
    const text = await this.#files.text(path);
    // Editors and `echo` end a password with a line break that is no part of it. A PEM key needs its own.
    const value = /^([^\r\n]*)[\r\n]\s*$/.exec(text)?.[1] ?? text;
    // This is what `echo "$MISSING" > file` leaves.
    if (value === '') throw new Failure('failed', `${path} is empty, and a secret's value cannot be.`);
    this.#keepPrivate(path, at);
    return value;
  }

  #variable(name: string): string {
    const value = Object.hasOwn(this.#env, name) ? this.#env[name] : undefined;
    // Node.js has already replaced any invalid bytes, so this mark is all that is left of them.
    if (value && !value.includes('\uFFFD')) return value;
    if (!/^[A-Za-z_]\w*$/.test(name))
      throw new Failure(
        'failed',
        'This is not the name of a variable. Write the name alone, as in { variable: API_KEY }.',
      );
    // Anything else may be the secret itself, in the place of its variable's name.
    const subject = /^([A-Z_][A-Z\d_]*|[a-z_]+)$/.test(name) ? `The variable ${name}` : 'This variable';
    const fault = value === undefined ? 'not set' : value === '' ? 'empty' : 'not UTF-8 text';
    const advice = value === undefined ? ' Export it, since apply does not load a .env file.' : '';
    throw new Failure('failed', `${subject} is ${fault}.${advice}`);
  }

  #keepPrivate(path: string, at: Keys): void {
    if (!this.#privateFiles.has(path)) this.#privateFiles.set(path, at);
  }

  /** Reads one at a time, so that few files are open, and leaves out those that fail. */
  async #each<Written, Read>(
    named: Record<string, Written>,
    at: Keys,
    read: (written: Written, keys: Keys, name: string) => Promise<Read>,
  ): Promise<Record<string, Read>> {
    const results: Record<string, Read> = {};
    for (const [name, written] of Object.entries(named)) {
      const keys = [...at, name];
      const result = await this.#reporting(keys, () => read(written, keys, name));
      if (result !== undefined) results[name] = result;
    }
    return results;
  }

  async #reporting<T>(at: Keys, read: () => Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return this.#report(at, error.message);
    }
  }
}

function mapValues<From, To>(named: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(named).map(([name, value]) => [name, change(value)]));
}
