import * as z from 'zod';
import { isDnsSubdomain, labelsProblem } from '../../cluster/names.ts';
import { parseJson } from '../../lib/json.ts';
import { quote } from '../../lib/refusal.ts';
import * as types from '../types.ts';
import type { Section } from './section.ts';

const annotations = types.text.transform((text, context) => {
  const { data } = z.record(z.string(), z.string()).safeParse(parseJson(text));
  // An annotation's key has the form of a label's.
  const badKey = Object.keys(data ?? {}).find((key) => labelsProblem({ [key]: '' }));
  if (data && badKey === undefined) return data;
  const message =
    badKey === undefined
      ? 'expected a JSON object whose values are strings, such as {"example.com/tls":"true"}'
      : `${quote(badKey)} is not a valid key for an annotation`;
  context.addIssue({ code: 'custom', message });
  return z.NEVER;
});

export const kubernetes = {
  kubeconfig: {
    type: types.text,
    variable: 'KUBECONFIG',
    help: "The kubeconfig file for the cluster. Unless set, the pod's service account is used.",
  },
  gatewayAccount: {
    type: types.accountName,
    help: "The server's service account, in Tenantry's namespace. It is bound to `tenantry-gateway-in-tenant` in each tenant.",
  },
  gatewaySelector: {
    type: types.labelSelector,
    help: "The labels of the server's pods, such as `app=tenantry`. Tenants' network policies admit those pods.",
  },
  gatewayCidr: {
    type: types.listOf(types.cidr),
    help: "The server's address blocks, separated by commas. Tenants' network policies admit those addresses.",
  },
  egressNamespaces: {
    type: types.listOf(types.namespaceName),
    help: "Namespaces whose pods every tenant's functions and builds may reach, separated by commas.",
  },
  domainIngressService: {
    type: types.namespaceName,
    help: "The Service in Tenantry's namespace whose port 80 leads to the router. Setting it gives each custom domain an Ingress. Unless set, `TENANTRY_INGRESS_SERVICE` is used.",
  },
  domainIngressClass: {
    type: types.text.refine(isDnsSubdomain, "expected an IngressClass's name, such as nginx"),
    help: "The class of custom domains' Ingresses. Unless set, the cluster's default is used.",
  },
  domainIngressAnnotations: {
    type: annotations,
    help: 'Annotations for custom domains\' Ingresses, as JSON, such as `{"cert-manager.io/cluster-issuer":"letsencrypt"}`.',
  },
  domainTls: {
    type: types.yesNo,
    default: 'true',
    help: "Whether a custom domain's Ingress has TLS, with a Secret of its own for the certificate.",
  },
  requestTimeoutSeconds: {
    type: types.seconds,
    default: '10',
    help: 'How long the Kubernetes API server may stay silent before a request fails.',
  },
  watchStallSeconds: {
    type: types.wholeNumber(2, 3600),
    default: '60',
    help: 'How long a watch may stay silent before it is replaced. Healthy watches are renewed sooner than this.',
  },
} satisfies Section;

export const replicas = {
  leaderElection: {
    type: types.yesNo,
    default: 'false',
    help: 'Kubernetes backend: elect a leader with a Lease, so that several replicas can run.',
  },
  podAddress: {
    type: types.ipAddress,
    help: 'The address at which other replicas reach this one. It is required if the server listens on all addresses.',
  },
  sharedDataDir: {
    type: types.yesNo,
    default: 'false',
    help: "Declare that the data directory's `archives` folder is the same volume on every replica.",
  },
} satisfies Section;
