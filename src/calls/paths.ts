/** A request's target, in the form in which it is forwarded and the form in which it is matched. */
export interface Target {
  /** As sent, but with `.` and `..` segments resolved. */
  readonly raw: string;
  /** With escapes decoded, except those of `/`, `?` and `#`, which must not change its structure. */
  readonly decoded: string;
  /** Empty, or with its `?`. */
  readonly query: string;
}

export function parseTarget(url: string): Target {
  const mark = url.indexOf('?');
  let raw = mark < 0 ? url : url.slice(0, mark);
  if (/\/(\.|%2e)/i.test(raw) && raw.startsWith('/')) raw = withoutDotSegments(raw);
  return { raw, decoded: decodePath(raw), query: mark < 0 ? '' : url.slice(mark) };
}

/** Not by `URL`, which would also turn a backslash into a slash, escape some characters and stop at a `#`. */
function withoutDotSegments(path: string): string {
  const segments = path.split('/').slice(1);
  const kept: string[] = [];
  for (const [index, segment] of segments.entries()) {
    const name = segment.replace(/%2e/gi, '.');
    if (name === '..') kept.pop();
    if (name !== '.' && name !== '..') kept.push(segment);
    else if (index === segments.length - 1) kept.push('');
  }
  return `/${kept.join('/')}`;
}

/** The escapes that stay are put in upper case, so that each has one spelling. */
export function decodePath(path: string): string {
  if (!path.includes('%')) return path;
  return path.replace(/(%[23]f)|(?:%(?!2f|3f|23|25)[0-9a-f]{2})+/gi, (escapes, kept?: string) =>
    kept ? kept.toUpperCase() : unescapeLeniently(escapes),
  );
}

/** Bytes that are no UTF-8 stay as they were written. */
export function unescapeLeniently(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A user's text as the path and query of a request: with a leading slash, and with what needs it escaped. */
export function asRequestPath(text: string): string {
  return `/${text.replace(/^\//, '')}`.replace(/[^!-~]+|#/gu, (part) =>
    encodeURIComponent(Buffer.from(part).toString()),
  );
}

export function firstSegment(path: string): string {
  const end = path.indexOf('/', 1);
  return end < 0 ? path : path.slice(0, end);
}

/**
 * Whether any runtime might take this path for its specialize endpoint, which would let a caller load
 * other code. Servers differ in what they decode and tidy, so this assumes the worst of each.
 */
export function mayReachSpecialize(pathAndQuery: string): boolean {
  if (!/%|specialize/i.test(pathAndQuery)) return false;
  let path = pathAndQuery.replace(/\?.*/s, '');
  for (let round = 0; round < 4; round++) {
    if (namesSpecialize(path)) return true;
    path = path.replace(/%([0-9a-f]{2})/gi, (_, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
  }
  return false;
}

function namesSpecialize(path: string): boolean {
  const segments: string[] = [];
  for (const segment of path
    .replace(/[?#].*/s, '')
    .toLowerCase()
    .split(/[/\\]/)) {
    const [name = ''] = segment.split(';');
    const word = name.replace(/[^!-~]/g, '');
    if (word === '..') segments.pop();
    else if (word !== '' && word !== '.') segments.push(word);
  }
  // Some servers read what follows a leading `//` as a host name.
  const readings = /^[/\\]{2}/.test(path) ? [segments, segments.slice(1)] : [segments];
  return readings.some((reading) => /^(v2\/)?specialize$/.test(reading.join('/')));
}

/** The variables of the route that a path matched. */
export type PathParams = ReadonlyArray<readonly [name: string, value: string]>;
