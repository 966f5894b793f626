import { httpMethods } from '../../../client/http-methods.ts';
import { builder } from './builder.ts';

export const HttpMethodEnum = builder.enumType('HttpMethod', {
  description: 'An HTTP method.',
  values: httpMethods,
});
