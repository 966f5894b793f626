// The files of a test image, taken from this machine's own programs, since there is no registry.
import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const outputOf = (program: string, ...args: string[]) =>
  execFileSync(program, args, { encoding: 'utf8' }).trim();
export const locate = (program: string) => realpathSync(outputOf('sh', '-c', 'command -v "$0"', program));

export class Rootfs {
  readonly path = mkdtempSync(join(tmpdir(), 'rootfs-'));

  constructor() {
    chmodSync(this.path, 0o755);
    mkdirSync(join(this.path, 'tmp'));
    chmodSync(join(this.path, 'tmp'), 0o1777);
  }

  /** A file or folder, with links followed. Those that lead nowhere are left out. */
  add(source: string, destination = source, wanted = (_path: string) => true): this {
    mkdirSync(join(this.path, dirname(destination)), { recursive: true });
    const filter = (path: string) => existsSync(path) && wanted(path);
    cpSync(realpathSync(source), join(this.path, destination), {
      recursive: true,
      dereference: true,
      // Python takes its compiled modules for outdated if their sources' times change, and each pod would compile them.
      preserveTimestamps: true,
      filter,
    });
    return this;
  }

  /** A program with the shared libraries that it needs. */
  addProgram(program: string, destination = program): this {
    return this.add(program, destination).addLibrariesOf([program]);
  }

  /** A language's library folder, with the shared libraries that its native modules need. */
  addModules(folder: string, wanted?: (path: string) => boolean): this {
    const native = outputOf('find', '-L', folder, '-name', '*.so', '-type', 'f').split('\n').filter(Boolean);
    return this.add(folder, folder, wanted).addLibrariesOf(native);
  }

  /** `sh` and the usual small tools. */
  addShell(): this {
    this.add(locate('busybox'), 'bin/busybox');
    for (const name of outputOf('busybox', '--list').split('\n'))
      if (name !== 'busybox') this.link(`bin/${name}`, 'busybox');
    return this.link('usr/bin/env', '/bin/busybox');
  }

  link(path: string, target: string): this {
    mkdirSync(join(this.path, dirname(path)), { recursive: true });
    symlinkSync(target, join(this.path, path));
    return this;
  }

  remove(): void {
    rmSync(this.path, { recursive: true });
  }

  /** The shared libraries that these files need, without the files. */
  addLibrariesOf(files: string[]): this {
    const libraries = files.length === 0 ? [] : (outputOf('ldd', ...files).match(/\/\S+(?= \(0x)/g) ?? []);
    for (const library of new Set(libraries)) this.add(library);
    return this;
  }
}
