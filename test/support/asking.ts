/**
 * CommonJS code that posts to a URL and resolves to the answer's text. Both arguments are expressions. It does not use
 * `fetch`, which takes as long to load as a host takes to start.
 */
export function asking(url: string, body = "''"): string {
  const request = `require('node:http').request(${url}, { method: 'POST', agent: false }).end(${body})`;
  return `require('node:events').once(${request}, 'response').then(([answer]) => require('node:stream/consumers').text(answer))`;
}
