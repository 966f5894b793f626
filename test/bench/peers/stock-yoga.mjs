// Yoga as it comes, with the server's own schema and services behind it.
import { createServer } from 'node:http';
import { createYoga } from 'graphql-yoga';
import { pino } from 'pino';
import { buildSchema } from '../../../dist/api/graphql/schema.js';
import { startApp } from '../../../dist/app.js';
import { readConfig } from '../../../dist/config.js';

const app = await startApp(readConfig(process.env), { log: pino({ level: 'silent' }) });
await app.readiness.whenStarted;
const { services } = app.controlPlane;
for (const name of process.env.TENANTS.split(',')) await services.tenants.onboard({ name }, true);

const context = { caller: { admin: true, scope: 'MANAGE' }, services: () => services, spend() {} };
const server = createServer(createYoga({ schema: buildSchema(), context }));
server.listen(0, '127.0.0.1', () => console.error(`listening on ${server.address().port}`));
process.on('SIGTERM', () => app.stop().then(() => process.exit(0)));
