import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { Api } from './api.ts';
import { baseSettings } from './backend.ts';
import { deleteTenants } from './server.ts';

export interface Run {
  child: ChildProcess;
  stdout: string;
  stderr: string;
  /** Resolves to the exit code, or null after a signal. */
  ended: Promise<number | null>;
}

export interface BuiltServer extends Run {
  admin: Api;
  routerUrl: string;
  /** With the ports that it got, so that a successor can take its place. */
  settings: Record<string, string>;
}

export function watched(child: ChildProcess): Run {
  const run: Run = { child, stdout: '', stderr: '', ended: once(child, 'close').then(([code]) => code) };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      run[stream] += text;
    });
  }
  return run;
}

/** Runs a Node.js program with only these variables, and kills it at the end of the test if need be. */
export function runNode(args: string[], variables: Record<string, string> = {}): Run {
  const { PATH, TMPDIR, AWS_EC2_METADATA_DISABLED } = process.env;
  const env = { PATH, TMPDIR, AWS_EC2_METADATA_DISABLED, ...variables };
  const run = watched(spawn(process.execPath, args, { env }));
  onTestFinished(async () => {
    run.child.kill('SIGTERM');
    await run.ended;
  });
  return run;
}

/** Starts `tenantry serve` from dist/, as users do, and waits until it is ready. */
export function startBuiltServer(
  given: Record<string, string> = {},
  command = ['dist/main.js', 'serve'],
): Promise<BuiltServer> {
  const settings = { ...baseSettings(), ...given };
  onTestFinished(deleteTenants);
  return whenReady(runNode(command, settings), settings);
}

export async function whenReady(run: Run, settings: Record<string, string>): Promise<BuiltServer> {
  await expect.poll(() => run.stderr).toContain('"msg":"ready"');
  const { api, router } = JSON.parse(run.stderr.split('\n').find((line) => line.includes('"msg":"ready"')));
  const token = settings.TENANTRY_ADMIN_TOKEN || /Bearer (\S+)/.exec(run.stdout)?.[1];
  const ports = { TENANTRY_PORT: new URL(api).port, TENANTRY_ROUTER_PORT: new URL(router).port };
  return Object.assign(run, {
    admin: new Api(api, token),
    routerUrl: router,
    settings: { ...settings, ...ports },
  });
}
