import { defaultDataDir } from '../../storage/data-files.ts';
import * as types from '../types.ts';
import type { Section } from './section.ts';

export const server = {
  backend: {
    type: types.oneOf(['embedded', 'kubernetes']),
    default: 'embedded',
    help: 'Where state lives and functions run: `embedded` or `kubernetes`.',
  },
  host: {
    type: types.text,
    default: '127.0.0.1',
    help: 'The address on which the API, router and metrics ports listen. `::` means all addresses, of IPv4 and of IPv6 where the machine has it.',
  },
  port: {
    type: types.port,
    default: '4000',
    help: 'The port for the APIs, the dashboard and private routes. 0 picks a free port.',
  },
  routerPort: {
    type: types.port,
    default: '8888',
    help: 'The port for public routes. 0 picks a free port.',
  },
  operatorPort: { type: types.port, help: "A port on loopback for Fission's CLI. It is off unless set." },
  metricsPort: {
    type: types.port,
    help: 'A port that serves `/metrics` for Prometheus, without a token. It is off unless set.',
  },
  publicUrl: {
    type: types.httpUrl,
    help: 'The URL at which callers reach the API port. It is used in the URLs that the API shows.',
  },
  routerUrl: {
    type: types.httpUrl,
    help: 'The URL at which callers reach the router port. It is used in the URLs of public routes.',
  },
  tenantDomain: {
    type: types.domain,
    help: 'Each tenant is served at `<tenant>.<domain>`. By default it is `localhost` if the router is reached on this machine, and otherwise there is none.',
  },
  dataDir: {
    type: types.text,
    default: defaultDataDir,
    help: 'The folder for the database, archives and generated admin token.',
  },
  logLevel: {
    type: types.oneOf(['debug', 'info', 'warn', 'error', 'silent']),
    default: 'info',
    help: 'How much the server logs: `debug`, `info`, `warn`, `error` or `silent`.',
  },
  drainSeconds: {
    type: types.seconds,
    default: '25',
    help: 'How long calls in flight have to finish after SIGTERM.',
  },
} satisfies Section;
