// What the API server lets the gateway's token do. No gateway runs: the requests are the test's.
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { kinds } from '../../src/cluster/kinds.ts';
import { madeByUs } from '../../src/cluster/markers.ts';
import { uniqueName } from '../support/backend.ts';
import { chartNeeds, sharedRelease } from '../support/chart.ts';
import { kubectl } from '../support/cluster/control.ts';
import { installDefinition } from '../support/definitions.ts';
import { canaryConfig } from '../support/fission.ts';
import { suiteNeeding } from '../support/needs.ts';

interface Request {
  args: string[];
  stdin?: string;
}

const command = (line: string): Request => ({ args: line.split(' ') });
const creating = (object: object): Request => ({
  args: ['create', '-f', '-'],
  stdin: JSON.stringify(object),
});
const asAdmin = ({ args, stdin }: Request) => kubectl(args, stdin);

suiteNeeding("the gateway's rights", chartNeeds, () => {
  const [tenant, fixed, former, stranger, vault] = ['tenant', 'static', 'former', 'stranger', 'vault'].map(
    uniqueName,
  );
  const team = uniqueName('team');
  const release = sharedRelease({
    replicas: 0,
    tenants: { static: [fixed], protected: [vault], adoptable: [tenant, `${team}-*`, vault] },
  });
  const gateway = `${release.namespace}:tenantry`;
  let token: string;

  /** Resolves to `allowed`, or to the refusal. */
  const asGateway = ({ args, stdin }: Request, ...flags: string[]) =>
    kubectl([...args, '--token', token, ...flags], stdin).then(
      () => 'allowed',
      (error) => error.message,
    );
  /** A dry run comes first, since policies, labels and bindings each take a moment to be in force. */
  async function expectAnswer(request: Request, answer: string): Promise<void> {
    await expect.poll(() => asGateway(request, '--dry-run=server')).toContain(answer);
    expect(await asGateway(request)).toContain(answer);
  }

  const binding = (namespace: string, role: string, account = gateway, name = role) =>
    command(`create rolebinding ${name} -n ${namespace} --clusterrole=${role} --serviceaccount=${account}`);
  const ownBinding = (namespace: string) => binding(namespace, 'tenantry-gateway-in-tenant');
  const account = (namespace: string) => command(`create serviceaccount fission-fetcher -n ${namespace}`);
  const service = (namespace: string, name: string, labels = {}) =>
    creating({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { namespace, name, labels },
      spec: { clusterIP: 'None' },
    });
  const pod = (spec: object, container = {}) =>
    creating({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { namespace: tenant, generateName: 'pod-' },
      // No node has this label, so it would never start.
      spec: {
        nodeSelector: { none: 'none' },
        serviceAccountName: 'fission-fetcher',
        containers: [{ name: 'main', image: 'test.local/none:1', ...container }],
        ...spec,
      },
    });

  beforeAll(async () => {
    token = (await release.kubectl(['create', 'token', 'tenantry'])).trim();
    const others = [fixed, former, stranger, vault, `${tenant}-2`];
    for (const name of [tenant, ...others]) await asAdmin(command(`create namespace ${name}`));
    await asAdmin(command(`annotate namespace ${former} tenantry.io/detached=2026-01-01T00:00:00Z`));
    await asAdmin(service(stranger, 'theirs'));
    await asAdmin(service(stranger, 'ours', madeByUs));
    return () => asAdmin(command(`delete namespace --wait=false ${others.join(' ')}`));
  });

  test('let it onboard a namespace, and then work in it', async () => {
    expect(await asGateway(command(`get secrets -n ${tenant}`))).toContain('cannot list resource "secrets"');
    await expectAnswer(command(`label namespace ${tenant} fission.io/managed=true`), 'allowed');
    for (const request of [account(tenant), ownBinding(tenant), pod({}), account(fixed)])
      await expectAnswer(request, 'allowed');
    expect(await asGateway(command(`get secrets -n ${tenant}`))).toBe('allowed');

    // The server needs this only just after the CRDs are installed, and says nothing if it is refused.
    const mayFillInQuota = `auth can-i patch resourcequotas --subresource=status -n ${tenant}`;
    expect(await asGateway(command(mayFillInQuota))).toBe('allowed');
  });

  test("let it run and purge a tenant's canary configs, but not make one or change a stranger's", async () => {
    onTestFinished(await installDefinition(kinds.canaryConfig, { status: {} }));
    const { resource } = kinds.canaryConfig;
    for (const namespace of [tenant, stranger]) await asAdmin(creating(canaryConfig(namespace, 'one')));
    const patch = (namespace: string) =>
      command(`patch ${resource} one -n ${namespace} --type=merge -p {"status":{"status":"failed"}}`);
    expect(await asGateway(command(`auth can-i watch ${resource} -A`))).toBe('allowed');
    expect(await asGateway(command(`get ${resource} one -n ${tenant}`))).toBe('allowed');
    expect(await asGateway(patch(tenant))).toBe('allowed');
    expect(await asGateway(command(`auth can-i patch ${resource} --subresource=status -A`))).toBe('allowed');
    await expectAnswer(patch(stranger), notOutside);
    await expectAnswer(creating(canaryConfig(tenant, 'two')), 'cannot create resource');
    await expectAnswer(command(`delete ${resource} one -n ${tenant}`), 'allowed');
  });

  test('let it keep a Lease, and clean up after itself outside its tenants', async () => {
    const metadata = { namespace: release.namespace, name: 'leader' };
    await expectAnswer(
      creating({ apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata }),
      'allowed',
    );
    await expectAnswer(command(`delete service ours -n ${stranger}`), 'allowed');
    await expectAnswer(ownBinding(former), 'allowed');
  });

  const label = (name: string) => command(`label namespace ${name} fission.io/managed=true`);
  test.each([
    ['labelled', { labels: { 'fission.io/managed': 'true' } }],
    ['onboarded', { annotations: { 'tenantry.io/onboarded': '2026-01-01T00:00:00Z' } }],
    ['detached', { annotations: { 'tenantry.io/detached': '2026-01-01T00:00:00Z' } }],
    ['purged', { annotations: { 'tenantry.io/purged': '2026-01-01T00:00:00Z' } }],
    ["an earlier console's", { labels: { 'managed-by': 'fission-console' } }],
    ['adoptable by a pattern', { name: `${team}-red` }],
  ])('let it change a namespace that is %s', async (_title, given) => {
    const { metadata } = await release.cluster.create(kinds.namespace, {
      metadata: { name: uniqueName('handed'), ...given },
    });
    onTestFinished(() => release.cluster.delete(kinds.namespace, metadata));
    await expectAnswer(command(`label namespace ${metadata.name} tier=gold`), 'allowed');
  });

  test('let it create a namespace, and mark a static one', async () => {
    const name = uniqueName('new');
    await expectAnswer(command(`create namespace ${name}`), 'allowed');
    await asAdmin(command(`delete namespace --wait=false ${name}`));
    await expectAnswer(command(`annotate namespace ${fixed} tenantry.io/phase=ACTIVE`), 'allowed');
  });

  const notHandedOver = 'has never been a tenant';
  const isProtected = (name: string, why: string) =>
    `The namespace ${name} is protected, so Tenantry may not use it. ${why}`;
  const notTheSystems = isProtected('kube-system', 'Names that begin with kube- belong to Kubernetes.');
  const [notOutside, notThatBinding, notTheNode] = [
    'may only clean up after itself',
    'each to its own account',
    'may not reach their node',
  ];
  test.each([
    ['label kube-system', label('kube-system'), notTheSystems],
    [
      'label its own namespace',
      label(release.namespace),
      isProtected(release.namespace, 'Tenantry itself runs there.'),
    ],
    [
      'label a namespace that the operator protects',
      label(vault),
      isProtected(vault, 'It is listed in the Helm value tenants.protected.'),
    ],
    ["label someone else's namespace", label(stranger), notHandedOver],
    ['label the default namespace', label('default'), notHandedOver],
    ['label one whose name only contains an adoptable one', label(`${tenant}-2`), notHandedOver],
    [
      'pass one off as a former tenant',
      command(`annotate namespace ${stranger} tenantry.io/detached=2026-01-01T00:00:00Z`),
      notHandedOver,
    ],
    [
      'change any other label of it',
      command(`label namespace ${stranger} pod-security.kubernetes.io/enforce=privileged`),
      notHandedOver,
    ],
    ['bind itself into kube-system', ownBinding('kube-system'), notTheSystems],
    ['bind itself into a namespace that is no tenant', ownBinding(stranger), notOutside],
    ['create in a namespace that is no tenant', account(stranger), notOutside],
    ['create in a detached tenant', account(former), notOutside],
    ["delete another's object there", command(`delete service theirs -n ${stranger}`), notOutside],
    ['delete a namespace that it did not make', command(`delete namespace ${tenant}`), 'may delete only'],
    ['mark one as its own', command(`annotate namespace ${tenant} tenantry.io/created=true`), 'may not mark'],
    [
      'give a role to another account',
      binding(tenant, 'tenantry-fetcher', `${tenant}:default`),
      notThatBinding,
    ],
    ['bind a role that it holds', binding(tenant, 'tenantry-gateway'), notThatBinding],
    ['bind cluster-admin', binding(tenant, 'cluster-admin'), 'not currently held'],
    [
      'write a ClusterRole',
      command('create clusterrole more --verb=get --resource=pods'),
      'cannot create resource',
    ],
    [
      'create a Secret of a special type',
      command(
        `create secret generic token -n ${tenant} --type=kubernetes.io/basic-auth --from-literal=username=a`,
      ),
      'only Opaque',
    ],
    ['run a pod as another account', pod({ serviceAccountName: 'default' }), 'may run only as'],
    ["run a pod on the node's network", pod({ hostNetwork: true }), notTheNode],
    ["mount the node's files", pod({ volumes: [{ name: 'node', hostPath: { path: '/none' } }] }), notTheNode],
    ['add a capability', pod({}, { securityContext: { capabilities: { add: ['CHOWN'] } } }), notTheNode],
    [
      'run a Deployment as another account',
      command(`create deployment other -n ${tenant} --image=test.local/none:1 --replicas=0`),
      'may run only as',
    ],
  ])('do not let it %s', (_title, request, refusal) => expectAnswer(request, refusal));

  test('do not let it read a Secret in kube-system, or list them all', async () => {
    const name = uniqueName('private');
    await asAdmin(command(`create secret generic ${name} -n kube-system`));
    const answer = await asGateway(command(`get secret ${name} -n kube-system`));
    await asAdmin(command(`delete secret ${name} -n kube-system`));
    expect(answer).toContain(`User "system:serviceaccount:${gateway}" cannot get resource "secrets"`);
    expect(await asGateway(command('get secrets -A'))).toContain('cannot list resource "secrets"');
  });

  test('stay as they are when an upgrade has a pod spec that the cluster would refuse', async () => {
    const installed = () =>
      release.kubectl(['get', 'deployments,podtemplates', '-o', 'jsonpath={.items[*].spec}']);
    const before = await installed();
    const refused = [
      [
        { runtimePodSpec: { tolerations: [{ key: 'a', operator: 'Exists', value: 'b' }] } },
        /"tenantry-runtime-pod-spec" is invalid: template.spec.tolerations\[0\]/,
      ],
      [
        { runtimePodSpec: null, builderPodSpec: { containers: [{ name: 'builder', volumeMount: [] }] } },
        /tenantry-builder-pod-spec.*volumeMount/s,
      ],
      [
        { builderPodSpec: { containers: null, priorityClassName: 'absent' } },
        /no PriorityClass named absent/,
      ],
    ];
    for (const [values, message] of refused) await expect(release.upgrade(values)).rejects.toThrow(message);
    expect(await installed()).toBe(before);

    // These lean on what the server adds: an image, a volume and a grace period.
    const lifecycle = { preStop: { sleep: { seconds: 45 } } };
    const containers = [
      { name: 'node', lifecycle, volumeMounts: [{ name: 'userfunc', mountPath: '/code' }] },
    ];
    await release.upgrade({
      runtimePodSpec: { containers, terminationGracePeriodSeconds: 0 },
      builderPodSpec: { priorityClassName: 'system-cluster-critical' },
    });
    expect(await installed()).toContain('TENANTRY_RUNTIME_POD_SPEC');
    expect(await release.kubectl(['get', 'podtemplates', '-o', 'name'])).toBe('');
  });

  test('reach a tenant that has lost its label only under track-only', async () => {
    await asAdmin(command(`annotate namespace ${stranger} tenantry.io/onboarded=2026-01-01T00:00:00Z`));
    await expectAnswer(account(stranger), notOutside);
    await release.upgrade({ tenants: { removalStrategy: 'track-only' } });
    await expectAnswer(account(stranger), 'allowed');
  });
});
