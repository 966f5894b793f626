import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import type { Finding } from '../../fission-check/findings.ts';
import type { ClusterChoice, Report } from '../../fission-check/index.ts';
import { StartError } from '../../lib/errors.ts';
import type { Define } from '../command-table.ts';
import { Failure } from '../failure.ts';
import type { Shell } from '../shell.ts';
import { count } from '../terminal/format.ts';
import { columns, section } from '../terminal/layout.ts';
import { Output } from '../terminal/output.ts';
import { green, oneLine, type Text, yellow } from '../terminal/text.ts';
import { examples } from '../usage.ts';

const mostTasksShown = 20;

export const checkCommand: Define = (command, shell) => {
  command
    .summary('List what will work under Tenantry, what will not, and the next step of the switch')
    .description(
      'It only reads the cluster, and needs no Tenantry server. It exits with 1 if something will not work, or else with 6 if a step remains.',
    )
    .option('--kubeconfig <file>', "The cluster's kubeconfig, in place of KUBECONFIG or ~/.kube/config")
    .option('--context <name>', "One of the kubeconfig's contexts, in place of its current one")
    .option('--json', 'Print the result as JSON')
    .addHelpText('after', examples('tenantry fission check', 'tenantry fission check --json | jq .next'))
    .action(async ({ kubeconfig, context, json }) => {
      const report = await check(findCluster(shell, kubeconfig, context), shell);
      new Output(shell, () => json).result(report, linesOf(report));
      const failing = report.objects.filter(({ verdict }) => verdict === 'fails').length;
      if (failing > 0) throw new Failure('failed', `${count(failing, 'object')} will not work.`);
      if (report.next) throw new Failure('unfinished', 'The switch is not finished.');
    });
};

/** Where kubectl would look. No kubeconfig stands for the service account of the pod that this runs in. */
function findCluster(
  { env, cwd }: Shell,
  flag: string | undefined,
  context: string | undefined,
): ClusterChoice {
  const named = flag === undefined ? env.KUBECONFIG?.split(delimiter).filter(Boolean) : [flag];
  const paths = named?.length
    ? named.map((path) => resolve(cwd, path))
    : [join(env.HOME ?? '~', '.kube', 'config')];
  const found = paths.filter((path) => existsSync(path));
  const kubectlFlags = [
    ...(flag ? [`--kubeconfig=${paths[0]}`] : []),
    ...(context ? [`--context=${context}`] : []),
  ];
  if (found.length > 0) return { kubeconfig: found.join(delimiter), context, kubectlFlags };
  if (!named?.length && !context && env.KUBERNETES_SERVICE_HOST)
    return { kubeconfig: undefined, kubectlFlags };
  throw new Failure(
    'notFound',
    `There is no kubeconfig at ${paths.join(' or ')}. Name one with --kubeconfig or KUBECONFIG.`,
  );
}

async function check(cluster: ClusterChoice, { env, signal }: Shell): Promise<Report> {
  const [{ checkCluster }, { ClusterError }] = await Promise.all([
    import('../../fission-check/index.ts'),
    import('../../cluster/index.ts'),
  ]);
  return checkCluster(cluster, env, signal).catch((error: unknown) => {
    // Exit code 1 is kept for a verdict on the cluster's objects.
    if (error instanceof StartError) throw new Failure('usage', error.message);
    if (!(error instanceof ClusterError)) throw error;
    if (error.reason === 'NotServed')
      throw new Failure(
        'notFound',
        `${error.message.split('. ')[0]?.replace(/\.$/, '')}. Is Fission installed on it?`,
      );
    const isDenied = error.reason === 'Forbidden' || error.message.includes('answered 401');
    throw new Failure(isDenied ? 'denied' : 'unavailable', error.message);
  });
}

function linesOf({ objects, steps, next }: Report): Text[] {
  const having = (wanted: Finding['verdict']): Finding[] =>
    objects.filter(({ verdict }) => verdict === wanted);
  const reasons = (findings: Finding[]): Text[] =>
    columns(
      findings.map(({ kind, namespace, name, reason }) => [
        kind,
        namespace ? `${namespace}/${name}` : name,
        reason ?? '',
      ]),
    );
  const working = having('works').map(({ kind }) => kind);
  const counts = [...new Set(working)].map((kind) =>
    count(working.filter((each) => each === kind).length, kind),
  );
  const notShown = (next?.remaining.length ?? 0) - mostTasksShown;
  return [
    ...section('Will work', counts.length > 0 ? [counts.join(', ')] : []),
    ...section('Will work differently', reasons(having('differs'))),
    ...section('Will not work', reasons(having('fails'))),
    ...section(
      'Steps',
      columns(steps.map(({ done, title }) => [done ? green('done') : yellow('to do'), title])),
    ),
    ...(next
      ? section(`Next step`, [
          `${next.title}.`,
          ...next.remaining.slice(0, mostTasksShown).map(oneLine),
          ...(notShown > 0 ? [`There are ${notShown} more, which --json lists.`] : []),
          ...(next.commands.length > 0 ? ['', ...next.commands] : []),
        ])
      : [
          '',
          having('fails').length > 0
            ? 'Every step is done. Keep Fission installed until you have seen to what will not work.'
            : "The switch is done. Once your traffic goes to Tenantry's router, you can uninstall Fission, but keep its CRDs.",
        ]),
  ].slice(1);
}
