import type { GraphQLSchema } from 'graphql';
import { builder } from './builder.ts';
import './function.ts';
import './function-mutations.ts';
import './namespace.ts';
import './namespace-events.ts';
import './namespace-summary.ts';
import './system.ts';
import './tenant-mutations.ts';

export function buildSchema(): GraphQLSchema {
  return builder.toSchema();
}
