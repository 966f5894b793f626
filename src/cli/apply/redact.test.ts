import { expect, test } from 'vitest';
import { redact } from './redact.ts';

const key = '-----BEGIN KEY-----\r\nMIIEvQIBADANBgkq\r\nhkiG9w0BAQEFAASC\r\n';

test.each([
  ['as it is', 'Error: no access with hunter2 (db.js:3)', 'Error: no access with *** (db.js:3)'],
  ['with a colour in it', 'hun\x1b[1mter2!', '***!'],
  ['in a URL', 'GET /?key=a%20%22b%22', 'GET /?key=***'],
  ['in JSON', '{"key":"a \\"b\\""}', '{"key":"***"}'],
  ['in base64', `Basic ${btoa('hunter2')}`, 'Basic ***'],
  ['line by line', '> MIIEvQIBADANBgkq <\n> hkiG9w0BAQEFAASC <', '> *** <\n> *** <'],
  ['cut short', 'bad key MIIEvQIBAD…', 'bad key ***…'],
  ['nowhere', 'The build of café 🙂 failed.', 'The build of café 🙂 failed.'],
])('a value is hidden where it stands %s', (_how, text, shown) => {
  expect(redact(text, ['hunter2', 'a "b"\n', key, ''])).toBe(shown);
});
