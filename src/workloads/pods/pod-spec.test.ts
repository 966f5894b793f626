import { expect, test } from 'vitest';
import { imagePodSpec, runtimePodSpec } from './pod-spec.ts';

const settings = {
  image: 'tenantry:1',
  fetcherResources: {},
  languageImages: {},
  imagePullPolicy: 'IfNotPresent',
  allowPrivileged: false,
};
const context = { settings, publicKey: 'key', enforcesRestricted: false };
const specFor = (runtime, more = {}, service?) =>
  runtimePodSpec(
    context,
    { metadata: { name: 'env' }, spec: { version: 3, runtime: { image: 'own:1', ...runtime }, ...more } },
    service,
  );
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
    {},
    { resources: { limits: { cpu: '2', memory: '64Mi' } } },
    { fn, request },
  );
  expect(containers[0].resources.limits).toEqual({ cpu: '2', memory: '1Gi' });
  expect(containers[1].args.join()).not.toContain('$');
  expect(JSON.parse(containers[1].args.at(-2))).toEqual(request);
});
