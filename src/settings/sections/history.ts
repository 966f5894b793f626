import * as types from '../types.ts';
import type { Section } from './section.ts';

export const history = {
  databaseUrl: {
    type: types.postgresqlUrl,
    secret: true,
    help: 'The PostgreSQL database for the history, such as `postgres://user:password@host/tenantry?sslmode=verify-full`. Without it, the history is a SQLite file in the data directory.',
  },
  eventRetentionDays: {
    type: types.days,
    default: '30',
    help: 'How long events are kept, and so how long a subscription can be resumed.',
  },
  maxEvents: {
    type: types.wholeNumber(1000, 1_000_000_000),
    default: '2000000',
    help: 'The most events that are kept of tenants, of functions and of jobs, each.',
  },
  auditRetentionDays: {
    type: types.days,
    default: '400',
    help: "How long the audit log and tenants' timelines are kept.",
  },
  usageRetentionDays: {
    type: types.days,
    default: '400',
    help: 'How far back a usage report can reach. At least 31 days are kept, since a limit on calls in a month is counted from them.',
  },
  figureRetentionDays: {
    type: types.wholeNumber(1, 400),
    default: '30',
    help: 'How long the figures of calls, errors and latency are kept.',
  },
} satisfies Section;

export const logs = {
  logRetentionDays: {
    type: types.days,
    default: '7',
    help: "How long functions' logs and recent calls are kept, unless their tenant has a limit of its own.",
  },
  logBytes: {
    type: types.wholeNumber(2 ** 16, 2 ** 42),
    default: '536870912',
    help: 'The most that the logs of all functions may hold. When that is reached, the largest logs lose their oldest lines.',
  },
  logBytesPerTenant: {
    type: types.wholeNumber(2 ** 14, 2 ** 42),
    default: '16777216',
    help: "The most that one tenant's logs may hold. A line counts as its text and 100 bytes.",
  },
  logLinesPerSecond: {
    type: types.wholeNumber(1, 1_000_000),
    default: '1000',
    help: 'The rate of log lines for one function, with bursts of five times as many. Further lines are dropped and counted.',
  },
} satisfies Section;
