// What to tell a developer whose code may have run into the sandbox. Its own error names neither cause nor cure.
import { machineName } from '../../egress.ts';

export const refusedConnection = `A connection has failed. If it was to localhost, to this machine or to a private address, the sandbox refused it. The server's operator can open that address in TENANTRY_EGRESS_ALLOW, such as with "localhost:5432" or "10.0.0.5". The machine's loopback is also called ${machineName}.`;
