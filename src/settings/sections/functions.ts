import * as types from '../types.ts';
import type { Section } from './section.ts';

export const functions = {
  maxCodeBytes: {
    type: types.wholeNumber(1, 64 * 2 ** 20),
    default: '1048576',
    help: 'The largest code that can be deployed as a single file.',
  },
  poolSize: {
    type: types.wholeNumber(1, 100),
    default: '2',
    help: 'The pool size of the environments that are created automatically for each language.',
  },
  warmHosts: {
    type: types.wholeNumber(0, 100),
    default: '4',
    help: 'Embedded backend: the most language hosts that are started ahead of time for one language. All tenants share them.',
  },
  queueLimit: {
    type: types.wholeNumber(0, 1_000_000),
    default: '100',
    help: 'The most calls that may wait for a function that is at its instance limit. Further calls get 429.',
  },
  unprefixedRoutes: {
    type: types.yesNo,
    default: 'true',
    help: "Let triggers that are written with kubectl use paths outside their tenant's route prefix.",
  },
} satisfies Section;

export const builds = {
  buildTimeoutSeconds: { type: types.seconds, default: '600', help: 'How long one build may take.' },
  buildsAtOnce: {
    type: types.wholeNumber(1, 1000),
    default: '4',
    help: 'The most builds that may run at once for all tenants together.',
  },
  buildsPerTenant: {
    type: types.wholeNumber(1, 1000),
    default: '1',
    help: 'The most builds that may run at once for one tenant.',
  },
  buildCpu: {
    type: types.limitOf('limits.cpu'),
    default: '2',
    help: "Kubernetes backend: a build's CPU limit.",
  },
  buildMemory: { type: types.limitOf('limits.memory'), default: '1Gi', help: "A build's memory limit." },
  buildVariables: {
    type: types.variables,
    help: 'Kubernetes backend: environment variables for built-in builds, as `NAME=value` separated by spaces. Tenants can read them.',
  },
} satisfies Section;
