import { httpMethods } from '../../cluster/fission.ts';
import { builder } from './builder.ts';

export const HttpMethodEnum = builder.enumType('HttpMethod', {
  description: 'An HTTP method.',
  values: httpMethods,
});

/** A trigger written with kubectl may name others, such as TRACE, which the enum cannot show. */
export function knownMethods(methods: readonly string[]): Array<(typeof httpMethods)[number]> {
  return methods.flatMap((method) => httpMethods.find((known) => known === method) ?? []);
}
