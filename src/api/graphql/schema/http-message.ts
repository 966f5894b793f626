// What a call and a job have in common: the request that is asked for, and headers.
import type { Headers } from '../../../calls/headers.ts';
import { builder } from './builder.ts';
import { HttpMethodEnum } from './http-method.ts';
import type { InputBuilder } from './payload.ts';

interface Header {
  readonly name: string;
  readonly value: string;
}

const HeaderInput = builder.inputType('HeaderInput', {
  description: 'An HTTP header to send.',
  fields: (t) => ({
    name: t.string({ required: true, description: 'Its name.' }),
    value: t.string({ required: true, description: 'Its value.' }),
  }),
});

export const HeaderType = builder.objectRef<Header>('Header').implement({
  description: 'An HTTP header.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'Its name, in lower case.' }),
    value: t.exposeString('value', { description: 'Its value.' }),
  }),
});

export const headerList = (headers: Headers): Header[] =>
  Object.entries(headers).flatMap(([name, values = []]) => [values].flat().map((value) => ({ name, value })));

export const bodyHelp = {
  body: 'The body, read as UTF-8. Bytes that are no such text become U+FFFD.',
  bodyBase64: 'The exact bytes of the body, in base64.',
};

export const requestFields = (t: InputBuilder) => ({
  method: t.field({ type: HttpMethodEnum, description: 'Unless given: POST with a body, else GET.' }),
  path: t.string({ description: 'The path that the function sees, with any query. `/` unless given.' }),
  headers: t.field({ type: [HeaderInput], description: 'Headers to send.' }),
  body: t.string({
    description: 'Sent as JSON if it is an object or array, else as text, unless a header says otherwise.',
  }),
  bodyBase64: t.string({
    description:
      'Any bytes, in place of `body`. Sent as `application/octet-stream`, unless a header says otherwise.',
  }),
});
