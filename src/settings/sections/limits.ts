import * as types from '../types.ts';
import type { Section } from './section.ts';

export const limits = {
  maxRequestBytes: {
    type: types.wholeNumber(1024, 400 * 2 ** 20),
    help: 'The largest API request. By default, just enough for the largest code or zip in base64.',
  },
  maxAnswerBytes: {
    type: types.wholeNumber(2 ** 16, 400 * 2 ** 20),
    default: '67108864',
    help: 'The most code, logs and other long text in one GraphQL response, counted after escaping.',
  },
  maxBufferedBytes: {
    type: types.wholeNumber(2 ** 20, 2 ** 34),
    default: '201326592',
    help: 'The most bytes of API requests and answers in memory at once. One tenant may have three eighths of them.',
  },
  maxQueryTokens: {
    type: types.wholeNumber(1, 100_000),
    default: '5000',
    help: 'The most tokens in one GraphQL document. Its variables may hold ten times as many values.',
  },
  maxQueryAliases: {
    type: types.wholeNumber(1, 10_000),
    default: '100',
    help: 'The most aliases, or repeats of one field, in one GraphQL document.',
  },
  maxQueryDepth: {
    type: types.wholeNumber(1, 100),
    default: '15',
    help: 'The deepest nesting of fields in one GraphQL operation.',
  },
  maxQueryCost: {
    type: types.wholeNumber(1, 1e9),
    default: '500000',
    help: 'The most fields that one response could have, assuming full pages and 10 items in every other list.',
  },
  requestsPerSecond: {
    type: types.wholeNumber(1, 1_000_000),
    default: '200',
    help: 'The rate of API requests for one tenant, with bursts of five times as many. A costly or large request counts as several.',
  },
  subscriptionsPerConnection: {
    type: types.wholeNumber(1, 1_000_000),
    default: '200',
    help: 'The most open subscriptions on one WebSocket.',
  },
  subscriptionsPerTenant: {
    type: types.wholeNumber(1, 1_000_000),
    default: '1000',
    help: 'The most open subscriptions for one tenant.',
  },
  eventsPerSecond: {
    type: types.wholeNumber(1, 1_000_000),
    default: '2000',
    help: "The rate of events across all of a tenant's subscriptions. Further events are delayed.",
  },
  socketAuthSeconds: {
    type: types.seconds,
    default: '10',
    help: 'How long a new WebSocket has to send its credential.',
  },
  clientTimeoutSeconds: {
    type: types.seconds,
    default: '60',
    help: 'How long a client may take to send its headers, leave a response unread or ignore pings. A whole request may take five times as long, and the body of a call longer while it keeps coming.',
  },
  callsPerTenant: {
    type: types.wholeNumber(1, 1_000_000),
    default: '1000',
    help: 'The most calls that one tenant may have running or waiting at once on each replica, unless it has a limit of its own.',
  },
  instancesPerTenant: {
    type: types.wholeNumber(1, 1_000_000),
    default: '100',
    help: 'The most running instances for one tenant, unless it has a limit of its own.',
  },
  maxInstances: {
    type: types.wholeNumber(1, 10_000_000),
    default: '2000',
    help: 'The most running instances for all tenants together.',
  },
  memoryBudget: {
    type: types.limitOf('limits.memory'),
    help: "Embedded backend: the most memory for all instances together. By default, half of the machine's or container's memory.",
  },
} satisfies Section;
