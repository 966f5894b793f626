import type { GraphQLSchema } from 'graphql';
import { withTextCharged } from '../transport/answer-budget.ts';
import { builder } from './builder.ts';
import './environment.ts';
import './function.ts';
import './function-events.ts';
import './http-trigger.ts';
import './time-trigger.ts';
import './configuration.ts';
import './logs.ts';
import './figures.ts';
import './instance.ts';
import './lint.ts';
import './package.ts';
import './build.ts';
import './fission-archives.ts';
import './revision.ts';
import './language.ts';
import './function-mutations.ts';
import './namespace.ts';
import './namespace-events.ts';
import './namespace-summary.ts';
import './token.ts';
import './system.ts';
import './tenant-mutations.ts';

export function buildSchema(): GraphQLSchema {
  return withTextCharged(builder.toSchema());
}
