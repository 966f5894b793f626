import { httpMethods } from '../../../cluster/fission.ts';
import { builder } from './builder.ts';

export const HttpMethodEnum = builder.enumType('HttpMethod', {
  description: 'An HTTP method.',
  values: httpMethods,
});
