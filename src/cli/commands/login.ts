import { isSafeForSecrets } from '../../lib/loopback.ts';
import { Api } from '../api/api.ts';
import { baseUrl, someUrl, variableOf } from '../api/connection.ts';
import { CallerDocument, TenantPhaseDocument } from '../api/generated/operations.ts';
import { found } from '../api/refusals.ts';
import type { Define } from '../command-table.ts';
import { type Context, changeContexts, readContexts, type Saved } from '../contexts.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import { ask, readText } from '../terminal/input.ts';
import { yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';
import {
  changeContext,
  checkContextName,
  jsonOption,
  outputOf,
  remarkIfOverridden,
  tenantName,
  withoutToken,
} from './context.ts';
import { callerText } from './whoami.ts';

export const loginCommand: Define = (command, shell) => {
  const out = outputOf(command, shell);
  command
    .description(
      'It asks for the token, or reads it from standard input, and checks it with the server. The context becomes the current one. "tenantry token create" and "tenantry admin-token create" make tokens.',
    )
    .argument('[url]', "The server's API address. Default: the context's, or TENANTRY_URL")
    .option('--context <name>', "The name to save it under. Default: the server's host")
    .option('-t, --tenant <name>', 'The tenant for commands that name none', tenantName)
    .option(...jsonOption)
    .addHelpText(
      'after',
      examples(
        'tenantry login https://tenantry.example.com    # asks, without showing what you type',
        'tenantry login https://tenantry.example.com --context prod --tenant acme < token.txt',
        'tenantry login --context prod                  # gives it a new token',
      ),
    )
    .action(async (address, { context: givenName, tenant }) => {
      const { url, name } = await destination(shell, address, givenName);
      if (!isSafeForSecrets(url))
        out.remark(
          yellow('Warning:'),
          ` ${url} is plain HTTP, so others on the network can read the token. Prefer https.`,
        );
      const token = await readToken(shell, url);
      const tokenSource = shell.stdin.isTTY ? 'the prompt' : 'standard input';
      const api = new Api(() => ({ url, token, tokenSource }), shell.signal);
      const { viewer } = await api.query(CallerDocument, {});
      if (tenant && viewer.admin)
        found((await api.query(TenantPhaseDocument, { name: tenant })).namespace, 'tenant', tenant);
      else if (tenant && tenant !== viewer.namespaceName)
        throw new Failure(
          'denied',
          `This token is for the tenant ${viewer.namespaceName}, and not ${tenant}.`,
        );

      const context = await changeContexts(shell, (saved) => {
        const context = placeFor(saved, url, name, viewer.identity);
        context.token = token;
        context.identity = viewer.identity;
        context.tenant = viewer.admin ? (tenant ?? context.tenant) : tenant;
        saved.current = context.name;
        return withoutToken(saved, context);
      });
      out.done(
        context,
        `Logged in to ${url} as ${callerText(viewer)}. The current context is ${context.name}.`,
      );
      remarkIfOverridden(out, shell, context.name);
    });
};

export const logoutCommand: Define = (command, shell) => {
  const out = outputOf(command, shell);
  command
    .description(
      'The context stays, for the next login. The token itself works until it is revoked, as with "tenantry token revoke".',
    )
    .option('--context <name>', 'The context. Default: the current one')
    .option(...jsonOption)
    .addHelpText('after', examples('tenantry logout', 'tenantry logout --context staging'))
    .action(async ({ context: name }) => {
      const context = await changeContext(shell, name, (context) => {
        context.token = undefined;
      });
      out.done(context, `Logged out of ${context.url}. The context ${context.name} has no token now.`);
    });
};

/** The server to log in to, and the context's name if that is settled. It fails before a token is asked for. */
async function destination(shell: Shell, address: string | undefined, givenName: string | undefined) {
  const saved = readContexts(shell);
  const fromVariable = variableOf(shell, 'TENANTRY_URL');
  const renewed = address === undefined && !fromVariable ? saved.current : undefined;
  const name = givenName ?? variableOf(shell, 'TENANTRY_CONTEXT') ?? renewed;
  if (name !== undefined) checkContextName(name);
  const known = address ?? saved.contexts.find((each) => each.name === name)?.url ?? fromVariable;
  const url = baseUrl(known ?? (shell.stdin.isTTY ? (await ask(shell, "The server's URL: ")).trim() : ''));
  // The word is not repeated, since it may be a token.
  if (!url) throw new Failure('usage', `Give the server as ${someUrl}. The token is asked for afterwards.`);
  if (name !== undefined) refuseOtherServer(saved, name, url);
  return { url, name };
}

async function readToken(shell: Shell, url: string): Promise<string> {
  const text = shell.stdin.isTTY
    ? await ask(shell, `Token for ${url} (not shown): `, { hidden: true })
    : await readText(shell, '-');
  const token = text.trim();
  if (token === '') throw new Failure('denied', 'No token was given. Type it at the prompt, or pipe it in.');
  if (/\p{Cc}/u.test(token)) throw new Failure('denied', 'The token must be a single line.');
  return token;
}

/** The context that a login goes into. Unless one is named, it replaces no other caller's token. */
function placeFor(saved: Saved, url: string, name: string | undefined, identity: string): Context {
  if (name !== undefined) refuseOtherServer(saved, name, url);
  const matches = saved.contexts.filter((each) =>
    name === undefined ? each.url === url && each.identity === identity : each.name === name,
  );
  const existing = matches.find((each) => each.name === saved.current) ?? matches[0];
  if (existing) return existing;
  const context = { name: name ?? unusedName(saved, url), url };
  saved.contexts.push(context);
  return context;
}

function refuseOtherServer({ contexts }: Saved, name: string, url: string): void {
  const other = contexts.find((each) => each.name === name && each.url !== url);
  if (!other) return;
  const advice = `Give another name with --context, or first run: tenantry context delete ${name}`;
  throw new Failure('failed', `The context ${name} is for ${other.url}. ${advice}`);
}

function unusedName({ contexts }: Saved, url: string): string {
  const host = new URL(url).host.match(/[a-z0-9][a-z0-9.-]*/g)?.join('-') ?? 'server';
  let name = host;
  for (let number = 2; contexts.some((each) => each.name === name); number++) name = `${host}-${number}`;
  return name;
}
