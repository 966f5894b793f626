import { isBuiltin } from 'node:module';
import { dirname, resolve, sep } from 'node:path';
import { runInNewContext } from 'node:vm';
import {
  createPathsMatcher,
  parseTsconfig,
  type TsConfigJson,
  type TsConfigJsonResolved,
} from 'get-tsconfig';
import { isFile, isTypeScript } from '../entrypoint.ts';
import { isCommonJs, isWithin, nearestManifest, packageTypeOf, readSource } from '../module-format.ts';
import { strip } from './strip.ts';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.json'];

/** A function's TypeScript: what its imports mean, and what its files become. */
export class Project {
  readonly #root: string;
  readonly #options: TsConfigJson.CompilerOptions = {};
  readonly #aliases: ((specifier: string) => string[]) | null = null;

  constructor(script: string, root: string) {
    this.#root = root;
    const path = nearestManifest(script, 'tsconfig.json');
    if (!path || !isWithin(root, path)) return;
    const config = readTsconfig(path);
    this.#options = config.compilerOptions ?? {};
    this.#aliases = createPathsMatcher({ path, config });
  }

  /** The file that TypeScript takes an import for. None if it is a package, which Node finds. */
  resolve(specifier: string, importer: string): string | undefined {
    if (!this.#isOwn(importer) || isBuiltin(specifier)) return undefined;
    const isPath = /^(\.\.?(\/|$)|\/)/.test(specifier);
    const paths = isPath ? [resolve(dirname(importer), specifier)] : (this.#aliases?.(specifier) ?? []);
    return paths
      .flatMap((path) => spellings(path, isTypeScript(importer)))
      .find((path) => this.#isOwn(path) && isFile(path));
  }

  /** Outside a package of ES modules it is CommonJS, as tsc would make it, unless it awaits at its top level. */
  isCommonJs(path: string): boolean {
    const type = packageTypeOf(path, this.#root) === 'module' ? 'module' : undefined;
    return isCommonJs(path, type, () => this.compile(path, 'commonjs'));
  }

  /** For a file that an ES module imports, which stays one if it is written as one. */
  formatOnImport(path: string): 'commonjs' | 'module' {
    const isScript = this.isCommonJs(path) && isCommonJs(path, undefined, () => this.compile(path, 'module'));
    return isScript ? 'commonjs' : 'module';
  }

  compile(path: string, format: 'commonjs' | 'module'): string {
    return strip(path, format, this.#options);
  }

  #isOwn(path: string): boolean {
    return isWithin(this.#root, path) && !path.includes(`${sep}node_modules${sep}`, this.#root.length);
  }
}

/** `./a.js` may mean `a.ts`, which TypeScript prefers to a built file beside it. */
function spellings(path: string, prefersSource: boolean): string[] {
  const sources = /\.[cm]?jsx?$/.test(path)
    ? ['ts', 'tsx'].map((ending) => path.replace(/jsx?$/, ending))
    : [];
  const completed = [path, `${path}/index`].flatMap((stem) =>
    EXTENSIONS.map((extension) => stem + extension),
  );
  return prefersSource ? [...sources, path, ...completed] : [path, ...sources, ...completed];
}

function readTsconfig(path: string): TsConfigJsonResolved {
  try {
    return parseTsconfig(path);
  } catch (error) {
    // A base such as @tsconfig/node22 is a development dependency, which is not installed.
    const [, base] = /^File '([^./].*)' not found/.exec((error as Error).message) ?? [];
    if (!base) throw error;
    console.error(`tsconfig.json extends ${base}, which is not installed, so only its own options apply.`);
    // JSON with comments and trailing commas is JavaScript.
    const { compilerOptions }: TsConfigJson = runInNewContext(`(${readSource(path)}\n)`);
    return { compilerOptions: { ...(compilerOptions?.paths && { baseUrl: '.' }), ...compilerOptions } };
  }
}
