import { describe, expect, test } from 'vitest';
import { podSettingsOf } from '../../server/backends/kubernetes.ts';
import { readConfig } from '../../settings/index.ts';
import { buildPod } from './build-pod-spec.ts';
import { podSizes } from './pod-sizes.ts';
import { imagePodSpec, runtimePodSpec } from './pod-spec.ts';

function contextWith(variables = {}) {
  const settings = podSettingsOf(readConfig({ TENANTRY_IMAGE: 'tenantry:1', ...variables }));
  return {
    settings,
    publicKey: 'key',
    enforcesRestricted: false,
    quota: {},
    sizes: podSizes(settings, {}, []),
  };
}
const context = contextWith();
const environmentWith = (runtime, more = {}) => ({
  metadata: { name: 'env' },
  spec: { version: 3, runtime: { image: 'own:1', ...runtime }, ...more },
});
const specFor = (runtime, more = {}, service?) =>
  runtimePodSpec(context, environmentWith(runtime, more), service);
const inContainer = (fields, name = 'env') => ({ podspec: { containers: [{ name, ...fields }] } });

test.each([
  [{ podspec: { serviceAccountName: 'default' } }, 'podspec.serviceAccountName'],
  [{ podspec: { serviceAccount: 'admin' } }, 'podspec.serviceAccountName'],
  [{ podspec: { automountServiceAccountToken: true } }, 'podspec.automountServiceAccountToken'],
  [{ podspec: { hostPID: true } }, 'podspec.hostPID'],
  [{ podspec: { shareProcessNamespace: true } }, 'podspec.shareProcessNamespace'],
  [{ podspec: { volumes: [{ name: 'v', hostPath: { path: '/' } }] } }, 'podspec.volumes[v].hostPath'],
  [
    { podspec: { volumes: [{ name: 'v', projected: { sources: [{ serviceAccountToken: {} }] } }] } },
    'serviceAccountToken',
  ],
  [
    { podspec: { initContainers: [{ name: 'i', securityContext: { privileged: true } }] } },
    '[i].securityContext.privileged',
  ],
  [
    { container: { securityContext: { capabilities: { add: ['SYS_ADMIN'] } } } },
    'container.securityContext.capabilities.add',
  ],
  [inContainer({ ports: [{ containerPort: 1, hostPort: 80 }] }), 'ports.hostPort'],
  [
    inContainer({ volumeMounts: [{ name: 'fetcher-token', mountPath: '/t' }] }),
    'volumeMounts[fetcher-token]',
  ],
  [
    inContainer({ env: [{ name: 'NODE_OPTIONS', value: '-r /userfunc/x' }] }, 'fetcher'),
    'containers[fetcher].env',
  ],
])('%j is refused', (runtime, field) => {
  expect(() => specFor(runtime)).toThrow(field);
});

test('a container function is held to the same rules, and gets no token', () => {
  const container = { name: 'f', image: 'own:1', ports: [{ containerPort: 80 }] };
  expect(() =>
    imagePodSpec(context, { spec: { podspec: { containers: [container], hostNetwork: true } } }),
  ).toThrow('hostNetwork');
  const { spec, port } = imagePodSpec(context, {
    metadata: { name: 'f' },
    spec: { podspec: { containers: [container] }, secrets: [{ name: 's' }] },
  });
  expect([port, spec.automountServiceAccountToken, spec.volumes]).toEqual([80, false, undefined]);
  expect(spec.containers).toMatchObject([{ image: 'own:1', envFrom: [{ secretRef: { name: 's' } }] }]);
});

test("a service's own address for other functions is kept, and its other variables can refer to ours", () => {
  const env = [{ name: 'TENANTRY_FUNCTIONS_URL', value: 'own' }];
  const container = { name: 'f', image: 'own:1', ports: [{ containerPort: 80 }], env };
  const fn = { metadata: { name: 'f' }, spec: { podspec: { containers: [container] } } };
  for (const spec of [
    imagePodSpec(context, fn).spec,
    specFor({ container: { env } }, {}, { fn, request: {} }),
  ])
    expect(spec.containers[0].env).toMatchObject([{ name: 'TENANTRY_FUNCTIONS_TOKEN' }, ...env]);
});

test('values override, lists append, and empty values change nothing', () => {
  const spec = specFor({
    container: { name: '', image: '', args: ['a'], env: [{ name: 'A' }], resources: {} },
    podspec: {
      containers: [
        { name: 'env', args: ['b'], workingDir: '/w' },
        { name: 'fetcher', resources: { limits: { cpu: '1' } } },
        { name: 'side', image: 's' },
      ],
      volumes: [{ name: 'scratch', emptyDir: {} }],
      terminationGracePeriodSeconds: 5,
    },
  });
  expect(spec.containers).toMatchObject([
    { name: 'env', image: 'own:1', args: ['a', 'b'], env: [{ name: 'A' }], workingDir: '/w' },
    { name: 'fetcher', image: 'tenantry:1', resources: { limits: { cpu: '1' } } },
    { name: 'side' },
  ]);
  expect([spec.volumes.at(-1), spec.terminationGracePeriodSeconds]).toEqual([
    { name: 'scratch', emptyDir: {} },
    5,
  ]);
});

test('a name that appears twice is an error', () => {
  expect(() => specFor({ podspec: { volumes: [{ name: 'userfunc', emptyDir: {} }] } })).toThrow(
    '"userfunc" appears twice',
  );
});

test("a function's non-zero resources override its environment's, and its entrypoint stays text", () => {
  const fn = { metadata: { name: 'f' }, spec: { resources: { limits: { cpu: '0', memory: '1Gi' } } } };
  const request = { LoadReq: { functionName: '$(HOME)' } };
  const { containers } = specFor(
    inContainer({ resources: { limits: { memory: '99Mi' } } }),
    { resources: { limits: { cpu: '2', memory: '64Mi' } } },
    { fn, request },
  );
  expect(containers[0].resources.limits).toEqual({ cpu: '2', memory: '1Gi' });
  expect(containers[1].args.join()).not.toContain('$');
  expect(JSON.parse(containers[1].args.at(-2))).toEqual(request);
});

test.each([
  [{ container: { name: 'main' }, ...inContainer({ workingDir: '/w' }, 'main') }, 'main'],
  [{ container: { name: 'main' }, ...inContainer({ workingDir: '/w' }) }, 'env'],
  [{ container: { name: 'fetcher', workingDir: '/w' } }, 'env'],
])('with %j the runtime is called %s', (runtime, name) => {
  expect(specFor(runtime).containers).toMatchObject([
    { name, image: 'own:1', workingDir: '/w' },
    { name: 'fetcher' },
  ]);
});

test.each([
  [{}, [undefined, 10_001]],
  [{ podspec: { securityContext: { runAsUser: 1000 } } }, [undefined, 1000]],
  [{ container: { securityContext: { runAsUser: 1000 } } }, [1000, 1000]],
  [{ podspec: { securityContext: { runAsUser: 0 } } }, [undefined, 10_001]],
])('with %j the runtime and the fetcher run as %j', (runtime, users) => {
  expect(specFor(runtime).containers.map(({ securityContext }) => securityContext.runAsUser)).toEqual(users);
});

test.each(['nodejs', 'python', 'ruby'])(
  '%s is built on the image that it runs on, which is not slim',
  (language) => {
    const { settings } = contextWith({ [`TENANTRY_${language.toUpperCase()}_IMAGE`]: 'mine:1' });
    expect(settings.build.images[language]).toBe('mine:1');
    expect(context.settings.build.images[language]).toBe(context.settings.languageImages[language]);
    expect(context.settings.languageImages[language]).not.toMatch(/slim|alpine/);
  },
);

describe("the operator's pod spec", () => {
  const json = JSON.stringify({
    nodeSelector: { pool: 'tenants' },
    tolerations: [{ key: 'operator' }],
    securityContext: { runAsUser: 5, fsGroup: 5 },
    volumes: [{ name: 'node', hostPath: { path: '/var/log' } }],
    containers: [
      { name: 'env', args: ['operator'] },
      { name: 'fetcher', workingDir: '/w' },
      { name: 'agent', image: 'agent:1', securityContext: { privileged: true } },
    ],
  });
  const forRuntimes = contextWith({ TENANTRY_RUNTIME_POD_SPEC: json });
  const merged = (runtime) => runtimePodSpec(forRuntimes, environmentWith(runtime));
  const namesIn = ({ containers }) => containers.map(({ name }) => name);

  test("comes after an environment's container, and before its podspec", () => {
    const spec = merged({
      container: { args: ['container'] },
      podspec: {
        containers: [{ name: 'env', args: ['podspec'] }],
        nodeSelector: { pool: 'system', disk: 'ssd' },
        tolerations: [{ key: 'tenant' }],
        securityContext: { runAsUser: 7 },
      },
    });
    expect(spec).toMatchObject({
      containers: [{ args: ['container', 'operator', 'podspec'] }, { workingDir: '/w' }, { name: 'agent' }],
      nodeSelector: { pool: 'tenants', disk: 'ssd' },
      tolerations: [{ key: 'operator' }, { key: 'tenant' }],
    });
    expect(spec.securityContext).toEqual({ runAsUser: 7 });
  });

  test('lends a tenant none of its privileges', () => {
    expect(() => merged(inContainer({ command: ['sh'] }, 'agent'))).toThrow('containers[agent].command');
    expect(() => merged({ container: { volumeMounts: [{ name: 'node' }] } })).toThrow('volumeMounts[node]');
    expect(namesIn(merged({ container: { name: 'agent' } }))).toEqual(['env', 'fetcher', 'agent']);
    const namesake = { ...environmentWith({}), metadata: { name: 'agent' } };
    expect(namesIn(runtimePodSpec(forRuntimes, namesake))).toEqual(['agent-runtime', 'fetcher', 'agent']);
  });

  test("reaches a container function, which keeps its image's user", () => {
    const containers = [{ name: 'f', image: 'own:1', ports: [{ containerPort: 80 }] }];
    const { spec } = imagePodSpec(forRuntimes, {
      metadata: { name: 'f' },
      spec: { podspec: { containers } },
    });
    expect([namesIn(spec), spec.nodeSelector, spec.securityContext]).toEqual([
      ['f', 'agent'],
      { pool: 'tenants' },
      undefined,
    ]);
  });

  test('is another one for builds', () => {
    const environment = environmentWith({}, { builder: { image: 'own:1' } });
    const build = { namespace: { name: 'acme' }, environment, pkg: { metadata: { name: 'p' } } };
    expect(buildPod(forRuntimes, build, 'x').spec.tolerations).toBeUndefined();
    expect(buildPod(contextWith({ TENANTRY_BUILDER_POD_SPEC: json }), build, 'x').spec).toMatchObject({
      tolerations: [{ key: 'operator' }],
      containers: [{ name: 'builder' }, { securityContext: { runAsUser: 5 } }, { name: 'agent' }],
    });
  });
});

test.each([
  // The environment's, the operator's, the podspec's, and what the pod gets.
  [0, undefined, undefined, 60],
  [-1, undefined, undefined, 60],
  [1, undefined, undefined, 1],
  [20, 0, undefined, 20],
  [20, undefined, 0, 20],
  [20, 30, -1, 30],
  [20, 30, 1, 1],
])(
  'the grace periods %s, %s and %s give %s, which has room for the preStop sleep',
  (own, operators, tenants, expected) => {
    const TENANTRY_RUNTIME_POD_SPEC = JSON.stringify({ terminationGracePeriodSeconds: operators });
    const environment = environmentWith(
      { podspec: { terminationGracePeriodSeconds: tenants } },
      { terminationGracePeriod: own },
    );
    const spec = runtimePodSpec(contextWith({ TENANTRY_RUNTIME_POD_SPEC }), environment);
    expect(spec.terminationGracePeriodSeconds).toBe(expected);
    expect(spec.containers[0].lifecycle.preStop.sleep.seconds).toBeLessThanOrEqual(expected);
  },
);
