// Without a sandbox, a function can read the admin token, so whoever decides what runs is as good as an admin.
import type { Caller } from './caller.ts';

/**
 * Why a caller whose scope would let it deploy may not. A tenant token is never trusted, whoever created it:
 * it is made to be handed on, and it outlasts the setting that allowed a demo login.
 */
export function deployRefusalFor(caller: Caller, missingSandbox: string | undefined): string | undefined {
  if (missingSandbox === undefined || caller.scope !== 'MANAGE' || caller.admin || caller.isDemoLogin)
    return undefined;
  return `Only an admin may deploy code or change what runs on this server, because it lacks the full sandbox: ${missingSandbox}. An operator who trusts every tenant can start it with --sandbox off.`;
}
