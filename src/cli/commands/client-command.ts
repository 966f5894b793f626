import { codeOf } from '../../lib/errors.ts';
import { Api } from '../api/api.ts';
import { findConnection } from '../api/connection.ts';
import { ViewerDocument } from '../api/generated/operations.ts';
import { Failure } from '../failure.ts';
import {
  type Arguments,
  type Command,
  command,
  type Flags,
  type FlagValues,
  type Given,
  type Syntax,
} from '../syntax/command.ts';
import { type Flag, text, toggle } from '../syntax/parameters.ts';
import { Output } from '../terminal/output.ts';

export interface Client {
  readonly api: Api;
  readonly out: Output;
}

const clientFlags = {
  json: toggle('Print the result as JSON'),
  url: text('URL', "The server's API address, in place of TENANTRY_URL"),
  'data-dir': text('FOLDER', "A local server's data directory, in place of TENANTRY_DATA_DIR"),
};

/** A command that talks to a server. */
export function clientCommand<A extends Arguments, F extends Flags>(
  syntax: Syntax<A, F>,
  run: (context: Given<A, F> & Client) => Promise<void>,
): Command {
  return command({ ...syntax, flags: { ...syntax.flags, ...clientFlags } }, (given) => {
    const { json, url, 'data-dir': dataDir } = given.flags as FlagValues<typeof clientFlags>;
    // A reader such as `head` may leave early, which is no fault.
    process.stdout.on('error', (error) => {
      if (codeOf(error) !== 'EPIPE') throw error;
      process.exit(0);
    });
    const api = new Api(() => findConnection({ url, dataDir }));
    return run({ ...(given as Given<A, F>), api, out: new Output(json) });
  });
}

export function tenantFlag(help: string): Flag<string | undefined> {
  return {
    short: 't',
    placeholder: 'NAME',
    help: `${help}. Default: TENANTRY_TENANT, or the token's own`,
    read: (given) => (given.at(-1) ?? process.env.TENANTRY_TENANT) || undefined,
  };
}

/** A command that works within one tenant, whose name it gets as `namespace`. */
export function commandInTenant<A extends Arguments, F extends Flags>(
  syntax: Syntax<A, F>,
  run: (context: Given<A, F> & Client & { readonly namespace: string }) => Promise<void>,
): Command {
  const flags = { tenant: tenantFlag('The tenant'), ...syntax.flags };
  return clientCommand({ ...syntax, flags }, async (context) => {
    const namespace =
      context.flags.tenant ?? (await context.api.query(ViewerDocument, {})).viewer.namespace?.name;
    if (!namespace) throw new Failure('usage', 'Name the tenant, with --tenant or TENANTRY_TENANT.');
    return run({ ...(context as Given<A, F> & Client), namespace });
  });
}
