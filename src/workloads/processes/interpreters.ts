import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import type { Environment } from '../../cluster/fission.ts';
import type { Module } from '../../lib/index.ts';
import { packageFile } from '../../lib/package-root.ts';
import { quote } from '../../lib/refusal.ts';
import { type Languages, WorkloadError } from '../index.ts';
import { hostFiles, type Language, languageNames, languageOf } from '../languages.ts';
import { complaintOf, findProgram, type Variables } from './programs.ts';
import { isWithin } from './sandbox-mounts.ts';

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

/**
 * Finds each language's interpreter. A look at the PATH answers at once; each program is then asked, in the
 * background, where it really is, since a version manager's shim is slow and does not work in a sandbox.
 */
export class Interpreters implements Languages, Module {
  readonly #variables: Variables;
  readonly #found = new Map<Language, Interpreter>();
  readonly #problems = new Map<Language, string>();
  readonly #probing = new Map<Language, Promise<void>>();

  constructor(variables: Variables) {
    this.#variables = variables;
  }

  run(signal: AbortSignal): void {
    const variables = this.#variables;
    for (const language of languageNames) {
      if (language === 'nodejs')
        this.#found.set(
          language,
          interpreterOf(language, [process.versions.node, process.execPath], variables),
        );
      else this.#probing.set(language, this.#probe(language, probes[language], variables, signal));
    }
  }

  unsupported(what: Language | 'container'): string | undefined {
    if (what === 'container')
      return 'The embedded backend cannot run container images. Use the Kubernetes backend.';
    return this.#problems.get(what);
  }

  versionOf(language: Language): string | undefined {
    return this.#found.get(language)?.version;
  }

  /** Resolves once the language's program has answered, or has failed to. */
  async find(language: Language): Promise<Interpreter | undefined> {
    await this.#probing.get(language);
    return this.#found.get(language);
  }

  /** Rejects, with the reason, if this machine cannot run the environment. */
  async runtimeFor(environment: Environment | undefined, signal: AbortSignal): Promise<Runtime> {
    const language = environment && languageOf(environment);
    const interpreter = language && (await this.find(language));
    signal.throwIfAborted();
    if (!interpreter) throw this.refusalOf(environment);
    return { language, interpreter };
  }

  refusalOf(environment: Environment | undefined): WorkloadError {
    const language = environment && languageOf(environment);
    const image =
      environment && !language ? `${quote(environment.spec.runtime.image)} is not a stock image. ` : '';
    return new WorkloadError('unsupported', image + this.unsupported(language ?? 'container'));
  }

  async #probe(language: Language, probe: Probe, variables: Variables, signal: AbortSignal): Promise<void> {
    const fail = (cause: string): void => {
      const advice = `Install ${probe.install} and restart the server.`;
      this.#problems.set(language, `This server cannot run ${language} functions: ${cause}. ${advice}`);
    };
    const program = findProgram(probe.program, variables);
    if (!program) return fail(`${probe.program} is not on its PATH`);
    try {
      const env = { ...variables, GOTOOLCHAIN: 'local' };
      const { stdout } = await promisify(execFile)(program, probe.args, {
        env,
        signal,
        timeout: probeLimitMs,
      });
      this.#found.set(language, interpreterOf(language, stdout.trim().split('\n'), variables));
    } catch (error) {
      fail(`${probe.program} does not work (${complaintOf(error)})`);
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
