// Yoga as it comes, with the server's own schema and services behind it.
import { createServer } from 'node:http';
import { createYoga } from 'graphql-yoga';
import { pino } from 'pino';
import { schema } from '../../../dist/api/graphql/schema/index.js';
import { readConfig, startApp } from '../../../dist/index.js';

const app = await startApp(readConfig(process.env), { log: pino({ level: 'silent' }) });
await app.readiness.whenStarted;
const { services } = app.controlPlane;
for (const name of process.env.TENANTS.split(',')) await services.tenants.onboard({ name }, true);

const unmetered = { answer: { spend: (text) => text }, share: { request: { held: 0 } } };
const context = { caller: { admin: true, scope: 'MANAGE' }, services: () => services, ...unmetered };
const server = createServer(createYoga({ schema, context }));
server.listen(0, '127.0.0.1', () => console.error(`listening on ${server.address().port}`));
process.on('SIGTERM', () => app.stop().then(() => process.exit(0)));
