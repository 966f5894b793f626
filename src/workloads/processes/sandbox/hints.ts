// What to tell a developer whose code may have run into the sandbox. Its own error names neither cause nor cure.
import { machineName } from '../../egress.ts';

export const refusedConnection = [
  'A connection has failed. If it was meant for this machine or for a private address, the sandbox refused it.',
  'The operator can open that in TENANTRY_EGRESS_ALLOW, with an entry such as "localhost:5432" or "10.0.0.5".',
  `Here "localhost" is the sandbox itself, and the machine is "${machineName}".`,
].join(' ');
