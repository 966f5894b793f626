import * as types from '../types.ts';
import type { Section } from './section.ts';

export const sandbox = {
  sandbox: {
    type: types.oneOf(['auto', 'required', 'off']),
    default: 'auto',
    help: 'Embedded backend: `auto` uses as much of the sandbox as works, `required` refuses to start without all of it, and `off` never uses it.',
  },
  egressAllow: {
    type: types.egress,
    help: 'What functions and builds may reach besides public addresses, such as `10.0.0.5:5432,10.1.0.0/16`. `all` opens everything. `localhost` works only on the embedded backend, and IPv6 only on Kubernetes.',
  },
  instanceFiles: {
    type: types.size,
    default: '256Mi',
    help: 'Embedded backend: how much an instance may write to its folders, which are kept in memory.',
  },
  buildFiles: {
    type: types.size,
    default: '2Gi',
    help: "Embedded backend: how much a build's folders may hold, which are kept in memory.",
  },
  sandboxPaths: {
    type: types.listOf(types.text.startsWith('/', 'expected absolute paths')),
    help: 'Additional files and folders that every function and build may read, separated by commas.',
  },
  instanceMemory: {
    type: types.limitOf('limits.memory'),
    default: '512Mi',
    help: "An instance's memory limit on either backend, unless its function or environment has one.",
  },
  maxProcesses: {
    type: types.wholeNumber(8, 100_000),
    default: '256',
    help: 'Embedded backend: the most processes in one instance or build. It may have eight times as many threads.',
  },
} satisfies Section;
