import { oidcIssuers, validationEndpoints } from '../identity-types.ts';
import * as types from '../types.ts';
import type { Section } from './section.ts';

export const identity = {
  adminToken: {
    type: types.token,
    secret: true,
    help: 'The admin token. Unless set, one is generated and kept in the data directory.',
  },
  demoAuth: {
    type: types.yesNo,
    default: 'false',
    help: 'Accept any text of 6 to 256 characters as a login. For trials only.',
  },
  oidcIssuers: {
    type: oidcIssuers,
    help: 'The issuers whose JWTs are trusted, as JSON: `[{"issuer": "https://…", "audience": "tenantry"}]`.',
  },
  validationEndpoints: {
    type: validationEndpoints,
    help: 'APIs that check other JWTs, as JSON: `[{"env": "prod", "url": "https://…"}]`.',
  },
  consoleIssuer: {
    type: types.text,
    help: 'The one issuer whose logins may claim an existing namespace that has no owner, such as one from an earlier console.',
  },
  selfOnboarding: {
    type: types.yesNo,
    default: 'true',
    help: 'Onboard a tenant for each new login at its first request.',
  },
  maxLoginTenants: {
    type: types.wholeNumber(0, 10_000_000),
    default: '1000',
    help: 'Self-onboarding stops once this many namespaces belong to logins.',
  },
} satisfies Section;

export const exposure = {
  exposeDemoAuth: {
    type: types.yesNo,
    default: 'false',
    help: 'Allow demo logins on a server that is exposed beyond loopback.',
  },
  exposeWithoutSandbox: {
    type: types.yesNo,
    default: 'false',
    help: 'Embedded backend: even without the sandbox, allow exposure beyond loopback, and let tenants deploy code.',
  },
  allowedHosts: {
    type: types.listOf(types.hostName),
    help: 'Additional host names under which the API port is reached, separated by commas.',
  },
  trustedProxies: {
    type: types.listOf(types.addressOrBlock),
    help: 'The addresses or CIDR blocks of the proxies whose `X-Forwarded-*` headers are believed, separated by commas.',
  },
  corsOrigins: {
    type: types.listOf(types.origin),
    help: 'The origins of other web pages that may use the API, separated by commas.',
  },
  confineSharedOrigin: {
    type: types.yesNo,
    default: 'true',
    help: "Keep tenants' cookies and pages apart on path-prefixed URLs. Turn it off only if tenants trust each other.",
  },
} satisfies Section;
