// Tells what a move from Fission would do on a cluster, and how far it has got. It needs no server.
//
// It only lists objects, and never a Secret. Each verdict on an object comes from the code with which the server
// decides the same thing, run on caches that are filled once. What a server has noted on an object counts too.
import { pino } from 'pino';
import type { CredentialSource } from '../cluster/kubernetes/credentials.ts';
import { KubernetesCluster } from '../cluster/kubernetes/kubernetes-cluster.ts';
import { systemClock } from '../lib/clock.ts';
import { type Finding, findingsOf } from './findings.ts';
import { type Step, stepsOf } from './steps.ts';
import { survey, type Variables } from './survey.ts';

export interface ClusterChoice extends CredentialSource {
  /** How kubectl is told of the same choice. */
  readonly kubectlFlags: readonly string[];
}

export interface Report {
  readonly objects: Finding[];
  readonly steps: Step[];
  /** The first step that is not done. */
  readonly next: Step | null;
}

const requestMs = 10_000;

/** `variables` stand for the server's settings, unless the chart's Deployment is there to give them. */
export async function checkCluster(
  { kubectlFlags, ...source }: ClusterChoice,
  variables: Variables,
  signal: AbortSignal,
): Promise<Report> {
  const basics = { clock: systemClock, log: pino({ enabled: false }), signal };
  const backend = await KubernetesCluster.open(systemClock, {
    ...source,
    requestMs,
    watchStallMs: requestMs,
  });
  const found = await survey(basics, backend, variables);
  const steps = stepsOf(found, kubectlFlags);
  return { objects: await findingsOf(basics, found), steps, next: steps.find(({ done }) => !done) ?? null };
}
