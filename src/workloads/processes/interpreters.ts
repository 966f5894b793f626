import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import type { Environment } from '../../cluster/fission.ts';
import { packageFile } from '../../lib/package-root.ts';
import { quote } from '../../lib/refusal.ts';
import { type Languages, WorkloadError } from '../index.ts';
import { hostFiles, type Language, languageOf } from '../languages.ts';
import { complaintOf, findProgram, type Variables } from './programs.ts';
import { isWithin } from './sandbox/mounts.ts';

/** What it takes to run, and to build, one language's functions on this machine. */
export interface Interpreter {
  readonly version: string;
  readonly hostCommand: readonly string[];
  /** Folders for the front of PATH. */
  readonly searchPath: readonly string[];
  /** What a sandbox must show of it, and of our own files. */
  readonly paths: readonly string[];
}

export interface Runtime {
  readonly language: Language;
  readonly interpreter: Interpreter;
}

interface Probe {
  readonly program: string;
  readonly install: string;
  /** Makes it print its version, where it really is, and any more installations that it draws on. */
  readonly args: readonly string[];
}

const probes: Record<Exclude<Language, 'nodejs'>, Probe> = {
  python: {
    program: 'python3',
    install: 'Python 3',
    args: ['-Ic', 'import sys; print(sys.version.split()[0], sys.executable, sys.base_prefix, sep="\\n")'],
  },
  ruby: {
    program: 'ruby',
    install: 'Ruby',
    args: ['--disable-gems', '-rrbconfig', '-e', 'puts RUBY_VERSION, RbConfig.ruby'],
  },
  php: {
    program: 'php',
    install: "PHP's command line",
    args: ['-n', '-r', 'echo PHP_VERSION, PHP_EOL, PHP_BINARY;'],
  },
  go: { program: 'go', install: 'Go', args: ['env', 'GOVERSION', 'GOROOT'] },
};

/** Not the whole of an installation: its `etc` and `share` may hold tokens. */
const installationParts = ['bin', 'lib', 'lib64', 'libexec', 'include', 'ssl', 'etc/php', 'pyvenv.cfg'];
const probeLimitMs = 60_000;
const noContainers = 'The embedded backend cannot run container images. Use the Kubernetes backend.';

/**
 * Finds a language's interpreter when it is first needed. A look at the PATH answers at once; the program is then
 * asked where it really is, since a version manager's shim is slow and does not work in a sandbox.
 */
export class Interpreters implements Languages {
  readonly #variables: Variables;
  readonly #signal: AbortSignal;
  readonly #nodejs: Interpreter;
  readonly #problems = new Map<Language, string>();
  readonly #searches = new Map<Language, Promise<Interpreter | undefined>>();

  constructor(variables: Variables, signal: AbortSignal) {
    this.#variables = variables;
    this.#signal = signal;
    this.#nodejs = interpreterOf('nodejs', [process.versions.node, process.execPath], variables);
  }

  async unsupported(what: Language | 'container'): Promise<string | undefined> {
    if (what === 'container') return noContainers;
    await this.find(what);
    return this.#problems.get(what);
  }

  async versionOf(language: Language): Promise<string | undefined> {
    return (await this.find(language))?.version;
  }

  /** Resolves once the language's program has answered, or has failed to. */
  async find(language: Language): Promise<Interpreter | undefined> {
    if (language === 'nodejs') return this.#nodejs;
    const search = this.#searches.get(language) ?? this.#search(language);
    this.#searches.set(language, search);
    return search;
  }

  /** Rejects, with the reason, if this machine cannot run the environment. */
  async runtimeFor(environment: Environment | undefined, signal: AbortSignal): Promise<Runtime> {
    const language = environment && languageOf(environment);
    const interpreter = language && (await this.find(language));
    signal.throwIfAborted();
    if (!interpreter) throw this.refusalOf(environment);
    return { language, interpreter };
  }

  /** Why this machine cannot run the environment, as far as is known yet. */
  refusalOf(environment: Environment | undefined): WorkloadError | undefined {
    const language = environment && languageOf(environment);
    if (!language) {
      const image = environment ? `${quote(environment.spec.runtime.image)} is not a stock image. ` : '';
      return new WorkloadError('unsupported', image + noContainers);
    }
    void this.find(language);
    const problem = this.#problems.get(language);
    return problem === undefined ? undefined : new WorkloadError('unsupported', problem);
  }

  async #search(language: keyof typeof probes): Promise<Interpreter | undefined> {
    const variables = this.#variables;
    const probe = probes[language];
    const fail = (cause: string): undefined => {
      const advice = `Install ${probe.install} and restart the server.`;
      this.#problems.set(language, `This server cannot run ${language} functions: ${cause}. ${advice}`);
    };
    const program = findProgram(probe.program, variables);
    if (!program) return fail(`${probe.program} is not on its PATH`);
    try {
      const env = { ...variables, GOTOOLCHAIN: 'local' };
      const options = { env, signal: this.#signal, timeout: probeLimitMs };
      const { stdout } = await promisify(execFile)(program, probe.args, options);
      return interpreterOf(language, stdout.trim().split('\n'), variables);
    } catch (error) {
      return fail(`${probe.program} does not work (${complaintOf(error)})`);
    }
  }
}

function interpreterOf(language: Language, answer: readonly string[], variables: Variables): Interpreter {
  const [version = '', location = '', ...prefixes] = answer;
  if (!isAbsolute(location)) throw new Error('it did not say where it is');
  const runtime = packageFile(`dist/runtimes/${language}`);
  const host = join(runtime, hostFiles[language]);
  if (language === 'go') {
    return {
      version: version.replace(/^go/, ''),
      hostCommand: [process.execPath, host],
      searchPath: [join(location, 'bin')],
      paths: [runtime, location, ...pathsOfProgram(process.execPath)],
    };
  }
  // Composer is one file, kept wherever its user liked. The other package managers come with their language.
  const composer = language === 'php' ? findProgram('composer', variables) : undefined;
  const tools = composer ? [composer] : [];
  return {
    version,
    hostCommand: [location, host],
    searchPath: [location, ...tools].map((program) => dirname(program)),
    paths: [runtime, ...tools, ...pathsOfProgram(location), ...prefixes.flatMap(partsOf)],
  };
}

/** The program and the installation around it. */
export function pathsOfProgram(program: string): string[] {
  return [program, realpathSync(program)].flatMap((path) => [path, ...partsOf(dirname(dirname(path)))]);
}

function partsOf(prefix: string): string[] {
  // A program in ~/bin does not make the home directory its installation.
  return isWithin(homedir(), prefix) ? [] : installationParts.map((part) => join(prefix, part));
}
