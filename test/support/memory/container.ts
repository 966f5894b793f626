import { readFileSync } from 'node:fs';

/** Version 2 of cgroups has the first two, and version 1 the others. */
const limitFiles = [
  'memory.max',
  'memory.high',
  'memory/memory.limit_in_bytes',
  'memory/memory.soft_limit_in_bytes',
];

/**
 * The command, as it runs in a container: on a network of its own, and told of a memory limit, from which V8
 * sizes its heap. Nothing enforces the limit, so that a peak beyond it can be read.
 */
export function inContainer(command: string[], limitBytes: number, mounts: string[] = []): string[] {
  const writes = limitFiles.map((name) => `echo ${limitBytes} > /sys/fs/cgroup/${name}`);
  return [
    ...['bwrap', '--unshare-net', '--unshare-cgroup', '--die-with-parent', '--dev-bind', '/', '/'],
    ...['--tmpfs', '/sys/fs/cgroup', '--dir', '/sys/fs/cgroup/memory', ...mounts],
    ...['sh', '-c', `${writes.join(' && ')} && exec "$@"`, 'sh', ...command],
  ];
}

/** The most that the process has had resident, with the pages of its program, which a node's containers share. */
export function peakBytesOf(pid: number): number {
  return 1024 * Number(/^VmHWM:\s*(\d+) kB$/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
}
