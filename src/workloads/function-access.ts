// The address and the token with which an instance calls its tenant's functions.
//
// A token is a signature of its function's identity. So the server keeps no list of them, every replica accepts
// them, they outlast a restart, and none is valid for a later function or namespace of the same name.
import type { FissionFunction } from '../cluster/fission.ts';
import type { Installation } from '../cluster/installation.ts';
import type { NamespaceId, StringMap } from '../cluster/objects.ts';
import { ownTokenPrefix, sameSecret } from '../lib/secrets.ts';

/** Not `TENANTRY_URL` and `TENANTRY_TOKEN`, which a function that runs the command line needs for that. */
export const accessVariables = { url: 'TENANTRY_FUNCTIONS_URL', token: 'TENANTRY_FUNCTIONS_TOKEN' } as const;

const prefix = `${ownTokenPrefix}fn_`;
const names = `${prefix}([a-z\\d-]{1,63})_([a-z\\d.-]{1,253})_`;
const wholeToken = new RegExp(`^${names}[\\da-f]{64}$`);
/** Also what is left of one at the end of a line that was cut. */
const tokenInText = new RegExp(`${names}([\\da-f]{1,64})`, 'g');

/** For what a function has written, which those who may only read it can see. It keeps its length. */
export const withoutFunctionTokens = (text: string): string =>
  text.includes(prefix)
    ? text.replace(tokenInText, (token, _namespace, _name, signature: string) =>
        token.slice(0, -signature.length).padEnd(token.length, '*'),
      )
    : text;

/** Whose a token claims to be. */
export function namesInToken(token: string): { namespace: string; functionName: string } | undefined {
  const [, namespace, functionName] = wholeToken.exec(token) ?? [];
  return namespace && functionName ? { namespace, functionName } : undefined;
}

interface Holder {
  readonly namespace: NamespaceId;
  readonly fn: Pick<FissionFunction, 'metadata'>;
}

export class FunctionAccess {
  /** It may be known only once the ports are open. */
  readonly url: () => string;
  readonly #installation: Pick<Installation, 'sign'>;

  constructor(installation: Pick<Installation, 'sign'>, url: () => string) {
    this.#installation = installation;
    this.url = url;
  }

  tokenOf({ namespace, fn: { metadata } }: Holder): string {
    const signature = this.#installation.sign('function', namespace.uid, metadata.uid).toString('hex');
    return `${prefix}${namespace.name}_${metadata.name}_${signature}`;
  }

  isTokenOf(holder: Holder, token: string): boolean {
    return sameSecret(token, this.tokenOf(holder));
  }

  variablesOf(holder: Holder): StringMap {
    return { [accessVariables.url]: this.url(), [accessVariables.token]: this.tokenOf(holder) };
  }
}
