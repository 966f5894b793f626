/** What a project's `start` script runs, as far as that can be told without running it. */
import { parseArgs } from 'node:util';

const RUNNER = /^(node|nodemon|tsx|ts-node(-dev|-esm)?|bun)$/;
const OTHER_SCRIPT = /^\s*(?:npm|pnpm|yarn)\s+(?:run\s+)?([\w:.-]+)\s*$/;
const withValue = (short?: string) => ({ type: 'string', ...(short && { short }) }) as const;
/** The runners' options whose value could be taken for the script. */
const OPTIONS = {
  require: { ...withValue('r'), multiple: true },
  import: { ...withValue(), multiple: true },
  loader: withValue(),
  'experimental-loader': withValue(),
  conditions: withValue('C'),
  'env-file': withValue(),
  tsconfig: withValue(),
  project: withValue('P'),
  ext: withValue('e'),
  watched: withValue('w'),
} as const;

export interface Start {
  /** As the command writes it, so perhaps with no extension. */
  file?: string;
  /** The modules of `--require` and `--import`, in the order in which Node loads them. */
  preloads?: string[];
  /** Those of `fastify start`, if that is the command. It makes a server around the project's plugin. */
  fastifyArguments?: string[];
  /** Those that it sets in front of the program, but for any whose value only a shell can work out. */
  variables?: Record<string, string>;
}

export function startOf(manifest: string): Start {
  try {
    const { scripts } = JSON.parse(manifest) as { scripts: Record<string, string> };
    // Where there are both, as in NestJS, `start` is for development and needs its tools.
    const production = startIn(scripts, 'start:prod');
    return production.file || production.fastifyArguments ? production : startIn(scripts, 'start');
  } catch {
    return {};
  }
}

/** Reads a command such as `npm run migrate && node --env-file .env dist/server.js`. */
function startIn({ ...scripts }: Record<string, string>, name: string): Start {
  const command = scripts[name]?.split(/&&|;/).at(-1)?.replace(/\|.*/, '') ?? '';
  // Scripts may run each other in a circle.
  delete scripts[name];
  const other = OTHER_SCRIPT.exec(command)?.[1];
  if (other && scripts[other]) return startIn(scripts, other);

  const variables = variablesIn(command);
  const words = command.match(/"[^"]+"|'[^']+'|\S+/g)?.map((word) => word.replace(/["']/g, '')) ?? [];
  const fastify = words.findIndex((word, index) => word === 'fastify' && words[index + 1] === 'start');
  if (fastify >= 0) return { fastifyArguments: words.slice(fastify + 1), variables };
  const runner = words.findLastIndex((word) => RUNNER.test(word));
  if (runner < 0) return {};
  const args = words.slice(runner + 1);
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  const script = tokens.find((token) => token.kind === 'positional' && !/^(watch|run)$/.test(token.value));
  const file = args[script?.index ?? args.length];
  // What follows the script is its own.
  const { values } = parseArgs({ args: args.slice(0, script?.index), options: OPTIONS, strict: false });
  return {
    file: file === '.' ? undefined : file?.replace(/^\.\//, ''),
    preloads: [...(values.require ?? []), ...(values.import ?? [])].map(String),
    variables,
  };
}

function variablesIn(command: string): Record<string, string> {
  const settings = command.matchAll(/\s*(?:(?:cross-)?env\s+)?(\w+)=("[^"]*"|'[^']*'|\S*)/gy);
  return Object.fromEntries(
    [...settings].flatMap(([, name = '', value = '']) =>
      /^[^']*[$`]/.test(value) ? [] : [[name, value.replace(/^(["'])(.*)\1$/, '$2')]],
    ),
  );
}
