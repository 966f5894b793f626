// What a test can do to the cluster that run.sh started around it.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export interface Image {
  /** Needs a tag other than `latest`, which makes the kubelet try to pull. */
  name: string;
  entrypoint: string[];
  cmd?: string[];
  env?: Record<string, string>;
  /** A uid; root if omitted. A pod takes its group from `runAsGroup`, not from here. */
  user?: string;
}

const restartTimeoutMs = 90_000;

/** The path of one of the cluster's files. Throws outside run.sh, so no test reaches a real cluster. */
export function clusterFile(name: string): string {
  const directory = process.env.CLUSTER_DIR;
  if (!directory) throw new Error('There is no test cluster: run this through test/support/cluster/run.sh.');
  return join(directory, name);
}

/** Runs kubectl as the admin. Resolves with its stdout, or rejects with its stderr as the message. */
export async function kubectl(args: string[], stdin?: string): Promise<string> {
  return run('kubectl', ['--kubeconfig', clusterFile('kubeconfig'), ...args], stdin);
}

/** Runs Helm as the admin, and reports as `kubectl` does. */
export async function helm(args: string[], stdin?: string): Promise<string> {
  return run('helm', ['--kubeconfig', clusterFile('kubeconfig'), ...args], stdin);
}

/** Kills the API server, as a crash would, and resolves when its successor is ready. */
export async function restartApiServer(): Promise<void> {
  const readPid = async () => Number(await readFile(clusterFile('api-server.pid'), 'utf8'));
  const isReady = () =>
    kubectl(['get', '--raw', '/readyz', '--request-timeout', '5s']).then(
      () => true,
      () => false,
    );

  const killed = await readPid();
  process.kill(killed, 'SIGKILL');
  const deadline = Date.now() + restartTimeoutMs;
  while ((await readPid()) === killed || !(await isReady())) {
    if (Date.now() > deadline) {
      const log = await readFile(clusterFile('logs/kube-apiserver.log'), 'utf8');
      throw new Error(`The API server did not come back. Its log ends:\n${log.slice(-2000)}`);
    }
    await sleep(200);
  }
}

function configOf({ entrypoint, cmd, env, user }: Image): string {
  const variables = { PATH: '/usr/local/bin:/usr/bin:/bin', ...env };
  return JSON.stringify({
    Entrypoint: entrypoint,
    Cmd: cmd,
    Env: Object.entries(variables).map(([key, value]) => `${key}=${value}`),
    User: user,
  });
}

/** Makes images available to pods, there being no registry. `rootfs` becomes the `/` of each, with its owners and modes. */
export async function loadImages(rootfs: string, ...images: Image[]): Promise<void> {
  const described = images.flatMap((image) => [image.name, configOf(image)]);
  await run(fileURLToPath(new URL('load-image.sh', import.meta.url)), [rootfs, ...described]);
}

/** Runs `load` unless an earlier test on this cluster has loaded the image. */
export async function unlessLoaded(name: string, load: () => Promise<void>): Promise<void> {
  const query = [
    '--address',
    clusterFile('containerd.sock'),
    '--namespace',
    'k8s.io',
    'images',
    'list',
    '--quiet',
  ];
  if (!(await run('ctr', query)).split('\n').includes(name)) await load();
}

function run(program: string, args: string[], stdin?: string): Promise<string> {
  return new Promise((resolve, reject) => {
    // These programs are written in Go, and end too soon to gain from collecting garbage.
    const options = { maxBuffer: 256 * 1024 * 1024, env: { ...process.env, GOGC: '800' } };
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim() || error.message, { cause: error }));
      else resolve(stdout);
    });
    // A program that fails before it has read its input is reported above, not as a broken pipe.
    child.stdin?.on('error', () => {}).end(stdin);
  });
}
