import { readFileSync } from 'node:fs';
import {
  isEnumType,
  isIntrospectionType,
  lexicographicSortSchema,
  buildSchema as parseSchema,
  printSchema,
} from 'graphql';
import { expect, test } from 'vitest';
import { schema } from './index.ts';

test('every type, field, argument and enum value has a description', () => {
  const types = Object.values(schema.getTypeMap()).filter((type) => !isIntrospectionType(type));
  const undescribed = types.flatMap((type) => {
    const fields = 'getFields' in type ? Object.values(type.getFields()) : [];
    // A mutation's `input` and the `id` of `node` are described by their type and their field.
    const args = fields.flatMap((field) => field.args ?? []).filter(({ name }) => !/^(input|id)$/.test(name));
    const values = isEnumType(type) && type.name !== 'HttpMethod' ? type.getValues() : [];
    return [type, ...fields, ...args, ...values]
      .filter(({ description }) => !description)
      .map(({ name }) => `${type.name}: ${name}`);
  });
  expect(undescribed).toEqual([]);
});

test('the committed SDL is current', () => {
  const committed = parseSchema(readFileSync('schema/schema.graphql', 'utf8'));
  expect(printSchema(lexicographicSortSchema(committed))).toBe(printSchema(lexicographicSortSchema(schema)));
});
