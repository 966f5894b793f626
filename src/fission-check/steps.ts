// The steps of the switch, in the order of the manual. Each is judged by what the cluster shows now.
import { namespaceMarks } from '../cluster/annotations.ts';
import { labels } from '../cluster/markers.ts';
import type { ClusterObject } from '../cluster/objects.ts';
import { shellWord } from '../lib/shell-word.ts';
import { looksLikeCliUrl } from '../storage/archives/archive-urls.ts';
import { adminGrantsOf } from '../tenants/provisioner/admin-grants.ts';
import { archiveRoles, storageIdIn } from '../transfer/fission-archives.ts';
import { executorTypes } from '../workloads/function-settings.ts';
import type { Workload } from './kinds.ts';
import { namespacesToMove } from './namespaces.ts';
import { componentNamed, fissionGroup, type Survey, variablesOf } from './survey.ts';

export interface Step {
  readonly id: string;
  readonly title: string;
  readonly done: boolean;
  /** What is left of it. */
  readonly remaining: string[];
  readonly commands: string[];
}

interface Task {
  readonly what: string;
  readonly commands?: readonly string[];
}

const steps: ReadonlyArray<[id: string, title: string, tasksOf: (survey: Survey) => Task[]]> = [
  ['keep-archives', "Turn off the pruner of Fission's storage service", pruner],
  ['stop-fission', "Stop Fission's other components", runningComponents],
  ['webhooks', 'Unregister any webhook that has no running pod', deadWebhooks],
  ['install', 'Install Tenantry', installation],
  ['namespaces', 'Make each namespace a tenant', unservedNamespaces],
  ['move-archives', "Copy the archives out of Fission's storage service", unmovedArchives],
  ['admin-bindings', 'Remove the cluster-admin bindings of function pods', adminBindings],
  ['clean-up', "Delete Fission's pools, services and builders", leftovers],
];

/** `clusterFlags` are those that make kubectl reach the cluster that was surveyed, and not its usual one. */
export function stepsOf(survey: Survey, clusterFlags: readonly string[]): Step[] {
  const program = ['kubectl', ...clusterFlags.map(shellWord)].join(' ');
  return steps.map(([id, title, tasksOf]) => {
    const tasks = tasksOf(survey);
    const commands = [...new Set(tasks.flatMap((task) => task.commands ?? []))].map((command) =>
      command.replace(/^kubectl/, () => program),
    );
    return { id, title, done: tasks.length === 0, remaining: tasks.map(({ what }) => what), commands };
  });
}

const nameOf = ({ kind, metadata: { namespace, name } }: ClusterObject): string =>
  `${kind} ${namespace ? `${namespace}/` : ''}${name}`;

function kubectl(
  verb: string,
  { kind = '', metadata: { namespace, name } }: ClusterObject,
  ...more: string[]
): string {
  const place = namespace ? ['-n', namespace] : [];
  return ['kubectl', ...place, verb, ...[`${kind.toLowerCase()}/${name}`, ...more].map(shellWord)].join(' ');
}

const isRunning = ({ spec, status }: Workload): boolean =>
  (spec.replicas ?? status?.currentNumberScheduled ?? 0) > 0;

function pruner(survey: Survey): Task[] {
  const storage = componentNamed(survey, 'storagesvc');
  // As Go reads a boolean. Fission takes any other text for true.
  if (!storage || /^(0|f|F|false|False|FALSE)$/.test(variablesOf(storage).PRUNE_ENABLED ?? '')) return [];
  const what = `${nameOf(storage)} deletes each archive that no Package refers to.`;
  return [{ what, commands: [kubectl('set env', storage, 'PRUNE_ENABLED=false')] }];
}

/** They neither serve nor call functions. */
const harmlessComponents = ['storagesvc', 'webhook-service', 'logger'];
const toNoNode = JSON.stringify({ spec: { template: { spec: { nodeSelector: { stopped: 'true' } } } } });

function runningComponents({ components }: Survey): Task[] {
  return components
    .filter((each) => isRunning(each) && !harmlessComponents.includes(each.metadata.labels?.svc ?? ''))
    .map((each) => ({
      what: `${nameOf(each)} is running.`,
      commands: [
        each.kind === 'DaemonSet'
          ? kubectl('patch', each, '-p', toNoNode)
          : kubectl('scale', each, '--replicas=0'),
      ],
    }));
}

function deadWebhooks({ webhooks, endpoints }: Survey): Task[] {
  const hasPod = (service: { namespace: string; name: string }): boolean =>
    endpoints.some(
      ({ metadata, endpoints: pods }) =>
        metadata.namespace === service.namespace &&
        metadata.labels?.['kubernetes.io/service-name'] === service.name &&
        pods?.some(({ conditions }) => conditions?.ready !== false),
    );
  return webhooks.flatMap((configuration) => {
    const service = configuration.webhooks
      ?.filter(({ failurePolicy }) => failurePolicy !== 'Ignore')
      .filter(({ rules }) => rules?.some(({ apiGroups }) => apiGroups?.includes(fissionGroup)))
      .map(({ clientConfig }) => clientConfig.service)
      .find((each) => each && !hasPod(each));
    if (!service) return [];
    const saved = shellWord(`${configuration.kind}-${configuration.metadata.name}.yaml`);
    return {
      what: `${nameOf(configuration)} blocks writes to Fission's objects, as the Service ${service.namespace}/${service.name} has no ready pod.`,
      commands: [
        `${kubectl('get', configuration, '-o', 'yaml')} > ${saved}`,
        kubectl('delete', configuration),
      ],
    };
  });
}

function installation({ gateway, caches }: Survey): Task[] {
  if (gateway) {
    const task = { what: `${nameOf(gateway)} has no ready pod.`, commands: [kubectl('describe', gateway)] };
    return gateway.status?.availableReplicas ? [] : [task];
  }
  if (caches.namespaces.all().some((each) => namespaceMarks.read(each, 'phase') === 'ACTIVE')) return [];
  return [
    {
      what: "Neither the chart's Deployment nor any tenant was found. Keep Fission's CRDs. A server that runs without the chart shows once it has a tenant.",
    },
  ];
}

function unservedNamespaces(survey: Survey): Task[] {
  return namespacesToMove(survey).flatMap(({ namespace, standing }) => {
    if (standing === 'unlabelled') {
      const commands = [kubectl('label', namespace, '--overwrite', `${labels.managed}=true`)];
      return { what: `${nameOf(namespace)} is not labelled.`, commands };
    }
    const cause = namespaceMarks.read(namespace, 'lastError') ?? '';
    return standing === 'waiting' ? { what: `${nameOf(namespace)} is not served yet. ${cause}`.trim() } : [];
  });
}

function unmovedArchives(survey: Survey): Task[] {
  const storage = componentNamed(survey, 'storagesvc');
  const commands = [
    ...(storage && !isRunning(storage) ? [kubectl('scale', storage, '--replicas=1')] : []),
    `kubectl -n ${storage?.metadata.namespace ?? 'fission'} port-forward service/storagesvc 8000:80 &`,
    'tenantry fission move-archives http://127.0.0.1:8000',
  ];
  const gone = storage ? '' : ', which is not installed. Restore it, or deploy the code again';
  return namespacesToMove(survey)
    .flatMap(({ namespace, standing }) =>
      standing === 'retired' ? [] : survey.caches.packages.in(namespace.metadata.name),
    )
    .flatMap((pkg) => {
      const roles = archiveRoles.filter((role) => {
        const url = pkg.spec[role]?.url ?? '';
        return storageIdIn(url) && !looksLikeCliUrl(url);
      });
      const what = `${nameOf(pkg)} has its ${roles.join(' and ')} in Fission's storage service${gone}.`;
      return roles.length > 0 ? { what, commands } : [];
    });
}

function adminBindings({ bindings }: Survey): Task[] {
  return bindings.flatMap((binding) => {
    const holders = adminGrantsOf(binding).map(({ namespace, account }) => `${namespace}/${account}`);
    if (holders.length === 0) return [];
    // Deleting it would take the role from its other subjects too.
    const verb = holders.length === binding.subjects?.length ? 'delete' : 'edit';
    return {
      what: `${nameOf(binding)} grants cluster-admin to ${holders.join(', ')}.`,
      commands: [kubectl(verb, binding)],
    };
  });
}

function leftovers(survey: Survey): Task[] {
  return survey.leftovers.map((object) => {
    const { namespace, labels: given } = object.metadata;
    const theirs = given?.owner === 'buildermgr' ? 'owner=buildermgr' : `executorType in (${executorTypes})`;
    return {
      what: `${nameOf(object)} was made by Fission.`,
      commands: [
        `kubectl -n ${namespace} delete deploy,hpa,svc,pod -l '${theirs},${labels.madeBy}!=tenantry'`,
      ],
    };
  });
}
