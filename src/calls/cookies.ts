// Rewrites of one `Set-Cookie` value. They split it as browsers do: at every semicolon, whatever its quotes.

/** An attribute's value, if it has this name. */
function valueIn(attribute: string, name: 'domain' | 'path'): string | undefined {
  const [key = '', ...value] = attribute.split('=');
  return key.trim().toLowerCase() === name ? value.join('=').trim() : undefined;
}

/** Without `Domain`, a browser sends a cookie only to the host that set it. */
export function withoutDomain(cookie: string, mayStay?: (domain: string) => boolean): string {
  const [pair, ...attributes] = cookie.split(';');
  const kept = attributes.filter((attribute) => {
    const domain = valueIn(attribute, 'domain');
    if (domain === undefined) return true;
    // Browsers decode other spellings, so only a plain name can be judged.
    const plain = /^\.?([a-z0-9-]+(?:\.[a-z0-9-]+)*)$/.exec(domain.toLowerCase())?.[1];
    return plain !== undefined && mayStay?.(plain) === true;
  });
  return [pair, ...kept].join(';');
}

/**
 * Gives the cookie `root` as its path, unless it asks for one below that. With no `Path`, a browser takes
 * the folder of the request, which will do if `requestIsBelow`.
 */
export function withPathBelow(cookie: string, root: string, requestIsBelow: boolean): string {
  const asked = pathOfCookie(cookie);
  if (asked === undefined && requestIsBelow) return cookie;
  return withPath(cookie, asked?.startsWith(`${root}/`) && isTakenAsWritten(asked) ? asked : root);
}

export function pathOfCookie(cookie: string): string | undefined {
  const [, ...attributes] = cookie.split(';');
  return attributes.flatMap((attribute) => valueIn(attribute, 'path') ?? []).at(-1);
}

export function withPath(cookie: string, path: string): string {
  const [pair, ...attributes] = cookie.split(';');
  const others = attributes.filter((attribute) => valueIn(attribute, 'path') === undefined);
  // It goes first, because a browser may stop reading after some number of attributes.
  return [pair, ` Path=${path}`, ...others].join(';');
}

/** A browser ignores a path of over 1,024 bytes, and may resolve dot segments and backslashes. */
function isTakenAsWritten(path: string): boolean {
  return /^[!-~]{1,1024}$/.test(path) && !/[\\,]|\/(\.|%2e){2}/i.test(path);
}
