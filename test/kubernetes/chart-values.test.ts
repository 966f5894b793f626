// What the chart renders, without installing it.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { packageVersion } from '../../src/lib/package-root.ts';
import { domainIngressesOf } from '../../src/server/origins.ts';
import { readConfig } from '../../src/settings/index.ts';
import { jobs } from '../../src/settings/sections/jobs.ts';
import { chartFolder, chartNeeds, type Values } from '../support/chart.ts';
import { helm, kubectl } from '../support/cluster/control.ts';
import { suiteNeeding } from '../support/needs.ts';

const s3 = { bucket: 'code', region: 'eu-west-1', existingSecret: 's3-keys' };
const sharedVolume = { accessMode: 'ReadWriteMany' };
const database = { existingSecret: 'postgresql' };
const upgradeStep = /kubectl -n default create secret .*--set database.existingSecret=/s;

const step = { name: 'billing', url: 'http://billing.test/', existingSecret: 'signing' };

const privileged = {
  hostPID: true,
  serviceAccountName: 'agent',
  volumes: [{ name: 'logs', hostPath: { path: '/var/log' } }],
  containers: [
    { name: 'agent', image: 'agent:1', securityContext: { capabilities: { add: ['SYS_PTRACE'] } } },
  ],
};

const words = (text: string) => text.trim().split(/\s+/);
const badAddresses = words(`
  ingress-nginx 10.0.0 10.0.0.256 010.0.0.1 10.1.0.0/33 10.1.0.0/ fd00::/129 fd00:::5 fd00::1::2 1:2:3:4:5:6:7
  1:2:3:4::5:6:7:8 fe80::1%eth0 10.2.3.4/16 10.0.0.1/31 fd12:3456:78ff::1/40 64:ff9b::10.1.2.3/112`);
const goodAddresses =
  '10.0.0.5, 10.1.240.0/20,0.0.0.0/0,::/0,FD00::5,fd12:3456:7800::/40,1:2:3:4:5:6:7:8/127,64:ff9b::10.1.0.0/112';
const podSpecs = {
  good: [
    { tolerations: [{ key: 'a', operator: 'Exists' }], containers: [{ name: 'fetcher', workingDir: '/' }] },
  ],
  bad: [
    { toleration: [] },
    { tolerations: { key: 'a' } },
    { tolerations: [{ key: 'a', operator: 'exists' }] },
    { volumes: [{ name: 'userfunc' }] },
    { restartPolicy: 'Never' },
  ],
};
/** The values for which the chart has the server's rules, so that the server never gets one that stops it. */
const checkedValues = [
  {
    value: 'tenants.egress.allow',
    variable: 'TENANTRY_EGRESS_ALLOW',
    good: [
      ['All'],
      [...goodAddresses.split(','), '10.0.0.5:65535', '10.0.0.0/8:1', '[fd00::/8]:443', '[fd00::5]'],
    ],
    bad: [
      ...badAddresses,
      ...words(`
        db.example.com:5432 all,10.0.0.1 localhost LocalHost:5432 host.tenantry.internal 127.0.0.2:80 [::1]:80
        10.0.0.5:0 10.0.0.5:65536 fd00::/8:443 [fd00::5 [10.0.0.5] ::ffff:10.0.0.5 10.2.3.4/16:443`),
    ].map((entries) => entries.split(',')),
  },
  {
    value: 'trustedProxies',
    variable: 'TENANTRY_TRUSTED_PROXIES',
    good: [[goodAddresses, '127.0.0.1']],
    bad: [...badAddresses, 'all', '10.0.0.5:80'].map((entry) => [entry]),
  },
  {
    value: 'ingress.tenants.domain',
    variable: 'TENANTRY_TENANT_DOMAIN',
    good: ['a-1.test'],
    bad: words('a..test -a.test 10.0.0.1'),
  },
  { value: 'runtimePodSpec', variable: 'TENANTRY_RUNTIME_POD_SPEC', ...podSpecs },
  { value: 'builderPodSpec', variable: 'TENANTRY_BUILDER_POD_SPEC', ...podSpecs },
];

async function render(values: Values, ...flags: string[]) {
  const args = ['template', 'tenantry', chartFolder, '--namespace', 'default', '--values', '-', ...flags];
  const objects = parseAllDocuments(await helm(args, JSON.stringify(values))).map((each) => each.toJS());
  const all = (kind: string) => objects.filter((object) => object?.kind === kind);
  const { strategy, template } = all('Deployment')[0].spec;
  const [container] = template.spec.containers;
  const variables = Object.fromEntries(
    container.env.map(({ name, value, valueFrom }) => [name, value ?? valueFrom]),
  );
  return { all, strategy, container, variables, volumes: template.spec.volumes };
}

suiteNeeding("the chart's values", chartNeeds, () => {
  test('name the image of this version', () => {
    expect(parse(readFileSync(`${chartFolder}/Chart.yaml`, 'utf8')).appVersion).toBe(packageVersion());
  });

  test.each([
    ['two replicas on a volume for one', { replicas: 2 }, 'Replicas must share their archives'],
    ['S3 without a database, even for one replica', { storage: { s3 } }, upgradeStep],
    ['a shared volume without a database', { storage: { volume: sharedVolume } }, upgradeStep],
    ['a CA without a database', { database: { caSecret: 'ca' } }, 'needs database.existingSecret'],
    [
      "a database's URL in the open",
      { settings: { TENANTRY_DATABASE_URL: 'postgres://db' } },
      'put it in a Secret',
    ],
    ['a step without a Secret', { steps: [{ ...step, existingSecret: undefined }] }, 'existingSecret'],
    ["a step's secret in the open", { settings: { TENANTRY_STEP_SECRET_A: 'x' } }, 'put it in a Secret'],
    ["a step with a built-in part's name", { steps: [{ ...step, name: 'router' }] }, 'a part named router'],
    ['a step after no part', { steps: [{ ...step, after: ['dns'] }] }, 'comes after dns, which is no part'],
    ['a step after itself', { steps: [{ ...step, after: ['billing'] }] }, 'into a cycle'],
    ['half of S3', { storage: { s3: { bucket: 'code' } } }, 'storage.s3 needs'],
    ['a system namespace as a tenant', { tenants: { static: ['kube-public'] } }, 'is protected'],
    [
      'a setting that the policies depend on',
      { settings: { FISSION_RESOURCE_NAMESPACES: 'a' } },
      'sets FISSION_',
    ],
    [
      'one host for both ports',
      { ingress: { api: { host: 'a.test' }, router: { host: 'a.test' } } },
      'must differ',
    ],
    [
      "tenants' hosts without the TLS that their URLs would show",
      { ingress: { router: { host: 'a.test', tlsSecret: 'tls' }, tenants: { domain: 'b.test' } } },
      'to both or to neither',
    ],
    [
      "a pod spec in the wrapping of Fission's chart",
      { runtimePodSpec: { enabled: true, podSpec: { tolerations: [] } } },
      'runtimePodSpec is a pod spec itself',
    ],
    ['an adoptable name that is no name or pattern', { tenants: { adoptable: ['a|.+'] } }, 'does not match'],
    [
      'an unchecked way round a checked value',
      { settings: { TENANTRY_EGRESS_ALLOW: 'db.example.com' } },
      'sets TENANTRY_EGRESS_ALLOW itself',
    ],
    [
      'a pod spec that its own admission policy would refuse',
      { builderPodSpec: privileged },
      "builderPodSpec has what the chart's admission policy refuses without tenants.allowPrivilegedPods: hostPID, serviceAccountName, the hostPath volume logs, the securityContext of agent.",
    ],
    ['a misspelt key', { replica: 2 }, "'replica' not allowed"],
  ])('refuse %s', (_title, values, message) => expect(render(values)).rejects.toThrow(message));

  test.each(checkedValues)(
    'refuse by name each $value that the server would, and no other',
    async ({ value, variable, good, bad }) => {
      const textOf = (given) => (given.constructor === Object ? JSON.stringify(given) : String(given));
      const start = (given) => readConfig({ TENANTRY_BACKEND: 'kubernetes', [variable]: textOf(given) });
      const renderWith = (given) =>
        render(
          value.split('.').reduceRight((inner, key) => ({ [key]: inner }), given),
          '--set=ingress.router.host=fn.test',
        );
      for (const given of good) {
        start(given);
        expect((await renderWith(given)).variables).toHaveProperty(variable);
      }
      for (const given of bad) {
        expect(() => start(given), textOf(given)).toThrow(variable);
        await expect(renderWith(given), textOf(given)).rejects.toThrow(new RegExp(`(: |'/)${value}[:.'/]`));
      }
    },
  );

  test.each([
    ['10.2.3.4/15', 'Write 10.2.3.4 for the one address, or 10.2.0.0/15 for the whole range.'],
    [
      'fd12:3456:78ff::1/40',
      'Write fd12:3456:78ff::1 for the one address, or fd12:3456:7800::/40 for the whole range.',
    ],
  ])('name both readings of %s', (entry, message) =>
    expect(render({ trustedProxies: [entry] })).rejects.toThrow(message),
  );

  test('declare steps in any order, as the server reads them, with their secrets only in Secrets', async () => {
    const mail = {
      name: 'welcome-mail',
      url: 'https://mail.test/?a=b',
      after: ['billing'],
      resyncSeconds: 2_592_000,
    };
    const { variables } = await render({
      steps: [{ ...mail, existingSecret: 'mail', secretKey: 'key' }, step],
    });
    expect(variables).toMatchObject({
      TENANTRY_STEP_SECRET_WELCOME_MAIL: { secretKeyRef: { name: 'mail', key: 'key' } },
      TENANTRY_STEP_SECRET_BILLING: { secretKeyRef: { name: 'signing', key: 'secret' } },
    });
    const secret = `whsec_${'A'.repeat(32)}`;
    const { steps } = readConfig({
      TENANTRY_STEPS: variables.TENANTRY_STEPS,
      TENANTRY_STEP_SECRET_WELCOME_MAIL: secret,
      TENANTRY_STEP_SECRET_BILLING: secret,
    });
    expect(steps).toMatchObject([mail, { name: 'billing', url: step.url }]);
  });

  test('let a pod spec have privilege where pods may', async () => {
    const { variables } = await render({
      builderPodSpec: privileged,
      tenants: { allowPrivilegedPods: true },
    });
    expect(JSON.parse(variables.TENANTRY_BUILDER_POD_SPEC)).toEqual(privileged);
  });

  test('replace the pod at once only on a ReadWriteOnce volume', async () => {
    expect((await render({})).strategy).toEqual({ type: 'Recreate' });
    for (const storage of [{ s3 }, { volume: sharedVolume }]) {
      const { all, strategy, container, variables } = await render({ replicas: 2, storage, database });
      expect(strategy.rollingUpdate.maxUnavailable).toBe(0);
      expect(container.lifecycle.preStop.sleep.seconds).toBeGreaterThan(0);
      expect(all('PodDisruptionBudget')).toHaveLength(1);
      expect(all('PersistentVolumeClaim')).toHaveLength(storage.s3 ? 0 : 1);
      expect(variables.TENANTRY_SHARED_DATA_DIR).toBe(String(!storage.s3));
    }
  });

  // Null takes a key away, as `--reuse-values` does to those that an older chart lacked.
  test('keep the claim as it is, with a database, without one, and with no word of one', async () => {
    for (const given of [database, {}, null]) {
      const { all, variables } = await render({ database: given });
      expect(all('PersistentVolumeClaim').map(({ metadata, spec }) => [metadata.name, spec])).toEqual([
        [
          'tenantry-archives',
          { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '10Gi' } } },
        ],
      ]);
      expect(variables.TENANTRY_DATABASE_URL).toEqual(
        given === database ? { secretKeyRef: { name: 'postgresql', key: 'url' } } : undefined,
      );
    }
  });

  test('keep fewer events on the claim than in a database, unless a setting says otherwise', async () => {
    const limitWith = async (values: Values) => (await render(values)).variables.TENANTRY_MAX_EVENTS;
    expect(await limitWith({})).toBe('500000');
    expect(await limitWith({ database })).toBeUndefined();
    expect(await limitWith({ settings: { TENANTRY_MAX_EVENTS: 3_000_000 } })).toBe('3000000');
  });

  test('pass on every setting of jobs, with all the digits of a large number', async () => {
    const wanted = {
      jobsPerTenant: 5_000_000,
      jobBytesPerTenant: 2 ** 32,
      jobsAtOnce: 77,
      jobsAtOncePerTenant: 7,
      jobRetentionDays: 3,
      finishedJobBytesPerTenant: 2 ** 42,
    } satisfies Record<keyof typeof jobs, number>;
    const variableOf = (name: string) => `TENANTRY_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
    const settings = Object.fromEntries(Object.keys(jobs).map((name) => [variableOf(name), wanted[name]]));
    const { variables } = await render({ settings });
    const passed = Object.keys(settings).map((name) => [name, variables[name]]);
    expect(readConfig(Object.fromEntries(passed))).toMatchObject(wanted);
  });

  test("let S3 go without keys, for a role that the gateway's account has", async () => {
    const annotations = { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::111122223333:role/archives' };
    const storage = { s3: { ...s3, existingSecret: '' } };
    const { all, variables } = await render({ storage, database, serviceAccount: { annotations } });
    expect(Object.keys(variables).filter((name) => name.includes('ACCESS_KEY'))).toEqual([]);
    expect(all('ServiceAccount')[0].metadata.annotations).toEqual(annotations);
  });

  test("lift NGINX's cap on bodies, unless an annotation of the operator's says otherwise", async () => {
    const cap = 'nginx.ingress.kubernetes.io/proxy-body-size';
    const router = { host: 'fn.test', annotations: { [cap]: '8m' } };
    const { all } = await render({ ingress: { api: { host: 'api.test' }, router } });
    expect(
      all('Ingress').map(({ metadata: { annotations } }) => [
        annotations[cap],
        annotations['nginx.org/websocket-services'],
      ]),
    ).toEqual([
      ['0', 'tenantry'],
      ['8m', 'tenantry-router'],
    ]);
  });

  test('give custom domains Ingresses, and the server the right to them, only when asked', async () => {
    const outcomeOf = async (values: Values) => {
      const { all, variables } = await render(values);
      const ofDomains = Object.entries(variables).filter(([name]) => name.startsWith('TENANTRY_DOMAIN_'));
      const config = readConfig({ TENANTRY_BACKEND: 'kubernetes', ...Object.fromEntries(ofDomains) });
      return { mayWrite: JSON.stringify(all('Role')).includes('ingresses'), ...domainIngressesOf(config) };
    };
    expect(await outcomeOf({})).toEqual({ mayWrite: false });
    const annotations = { 'cert-manager.io/cluster-issuer': 'letsencrypt' };
    const domains = { enabled: true, tls: false, annotations };
    expect(await outcomeOf({ ingress: { className: 'edge', domains } })).toMatchObject({
      mayWrite: true,
      service: 'tenantry-router',
      className: 'edge',
      tls: false,
      annotations: { ...annotations, 'nginx.org/websocket-services': 'tenantry-router' },
    });
    expect(await outcomeOf({ tenants: { createIngresses: true } })).toMatchObject({
      mayWrite: true,
      tls: true,
    });
  });

  test('open the API server with a policy for Cilium, only where there is Cilium', async () => {
    const kind = 'CiliumClusterwideNetworkPolicy';
    expect((await render({})).all(kind)).toEqual([]);
    const [{ specs }] = (await render({}, `--api-versions=cilium.io/v2/${kind}`)).all(kind);
    expect(specs.map(({ egress }) => egress[0].toEntities)).toEqual([['kube-apiserver'], ['kube-apiserver']]);
  });

  test('render without the keys that 0.1.0 lacked', async () => {
    const { variables } = await render({
      tenants: { adoptable: null, egress: null },
      runtimePodSpec: null,
      builderPodSpec: null,
      trustedProxies: null,
      serviceAccount: null,
    });
    expect(Object.keys(variables).filter((name) => /EGRESS|POD_SPEC|PROXIES/.test(name))).toEqual([]);
  });

  test('give settings that the server reads, and objects that the API server takes', async () => {
    const issuers = [{ issuer: 'https://login.test', audience: 'tenantry' }];
    const { all, variables, volumes } = await render({
      replicas: 2,
      database: { ...database, urlKey: 'uri', caSecret: 'authority', caKey: 'root.pem' },
      image: { pullSecrets: ['registry'] },
      adminToken: { existingSecret: 'mine' },
      storage: { s3 },
      tenants: {
        static: ['a', 'b'],
        egress: { allow: ['10.1.0.5:5432', 'fd00:1::/64'], namespaces: ['data'] },
      },
      trustedProxies: ['10.244.0.0/16', '192.0.2.7'],
      runtimePodSpec: { tolerations: [{ key: 'functions', operator: 'Exists' }] },
      builderPodSpec: { nodeSelector: { pool: 'builds' } },
      settings: { TENANTRY_MAX_ARCHIVE_BYTES: 2 ** 27, TENANTRY_OIDC_ISSUERS: issuers, PRUNE_ENABLED: false },
      extraEnv: [{ name: 'TZ', value: 'UTC' }],
      ingress: {
        className: 'edge',
        api: { host: 'api.test', tlsSecret: 'tls' },
        router: { host: 'fn.test' },
        tenants: { domain: 'apps.test' },
      },
      metrics: { serviceMonitor: { enabled: true, labels: { release: 'prometheus' } } },
      nodeSelector: { pool: 'system' },
      tolerations: [{ operator: 'Exists' }],
    });
    const plain = Object.entries(variables).filter(([, value]) => typeof value === 'string');
    const referenced = {
      TENANTRY_POD_ADDRESS: '10.244.0.9',
      TENANTRY_DATABASE_URL: 'postgres://db/tenantry',
    };
    expect(readConfig({ ...Object.fromEntries(plain), ...referenced })).toMatchObject({
      publicUrl: 'https://api.test',
      routerUrl: 'http://fn.test',
      tenantDomain: 'apps.test',
      gatewayUrl: 'http://tenantry.default.svc:4000',
      gatewaySelector: all('Deployment')[0].spec.selector.matchLabels,
      resourceNamespaces: ['a', 'b'],
      host: '::',
      egressAllow: [{ range: '10.1.0.5/32', port: 5432 }, { range: 'fd00:1::/64' }],
      egressNamespaces: ['data'],
      trustedProxies: ['10.244.0.0/16', '192.0.2.7'],
      runtimePodSpec: { tolerations: [{ key: 'functions', operator: 'Exists' }] },
      builderPodSpec: { nodeSelector: { pool: 'builds' } },
      s3Bucket: 'code',
      maxArchiveBytes: 2 ** 27,
      oidcIssuers: issuers,
      pruneEnabled: false,
    });
    expect(variables).toMatchObject({
      TENANTRY_POD_ADDRESS: { fieldRef: { fieldPath: 'status.podIP' } },
      TENANTRY_ADMIN_TOKEN: { secretKeyRef: { name: 'mine' } },
      STORAGE_S3_SECRET_ACCESS_KEY: { secretKeyRef: { name: 's3-keys' } },
      TENANTRY_DATABASE_URL: { secretKeyRef: { name: 'postgresql', key: 'uri' } },
    });
    expect(volumes.at(-1).secret).toEqual({
      secretName: 'authority',
      items: [{ key: 'root.pem', path: 'ca.crt' }],
    });
    expect(all('Secret')).toEqual([]);
    const rules = all('Ingress').flatMap(({ spec }) => spec.rules);
    expect(rules.map(({ host, http }) => [host, http.paths[0].backend.service])).toEqual([
      ['api.test', { name: 'tenantry', port: { name: 'api' } }],
      ['fn.test', { name: 'tenantry-router', port: { name: 'router' } }],
      ['*.apps.test', { name: 'tenantry-router', port: { name: 'router' } }],
    ]);

    const [{ spec: monitor }] = all('ServiceMonitor');
    const metrics = all('Service').find(({ spec }) => spec.ports[0].name === monitor.endpoints[0].port);
    expect(metrics.metadata.labels).toMatchObject(monitor.selector.matchLabels);
    const items = ['Deployment', 'Service', 'Ingress', 'PodDisruptionBudget'].flatMap(all);
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
    const accepted = await kubectl(['create', '--dry-run=server', '-o', 'name', '-f', '-'], list);
    expect(accepted.trim().split('\n')).toHaveLength(8);
  });

  test('grant no wildcard or escalation, and no write that the policy on tenants does not judge', async () => {
    const { all } = await render({ tenants: { createIngresses: true } });
    const rules = all('ClusterRole').flatMap((role) => role.rules);
    expect(JSON.stringify([rules, all('Role')])).not.toMatch(/\*|escalate|impersonate/);

    const policy = all('ValidatingAdmissionPolicy').find(({ metadata }) =>
      metadata.name.endsWith('tenants-only'),
    );
    const isJudged = (group: string, resource: string) =>
      policy.spec.matchConstraints.resourceRules.some(
        ({ apiGroups, resources }) =>
          apiGroups[0] === group && [resource, '*/*'].some((each) => resources.includes(each)),
      );
    const unjudged = rules
      .filter(({ verbs }) => verbs.some((verb) => !['get', 'list', 'watch', 'bind'].includes(verb)))
      .flatMap(({ apiGroups, resources }) =>
        resources.filter((resource) => !isJudged(apiGroups[0], resource)),
      );
    // They have a policy of their own.
    expect(unjudged).toEqual(['namespaces']);
  });
});
