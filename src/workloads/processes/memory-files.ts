import { opendirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import type { Pacer } from '../../lib/pacer.ts';

/** A family that opens more files than this must not be able to hold up the measuring of all others. */
const mostDescriptors = 4096;
const notableGrowthBytes = 8 * 2 ** 20;
const roundsBetweenSearches = 20;

/**
 * Measures the files that families of processes have made with memfd_create, whose pages show in no
 * process's own figures. Searching descriptors is dear, so a family is searched only when the machine's
 * shared memory has grown, when it had such a file last time, or when its turn comes.
 */
export class MemoryFiles {
  #round = 0;
  /** The least shared memory that the machine has had since all families were last searched. */
  #sharedBytes = 0;
  #bytes = new Map<number, number>();

  /** Takes the members of each family by its leader, and returns the bytes of those that hold any. */
  async measure(
    families: ReadonlyMap<number, readonly number[]>,
    pacer: Pacer,
  ): Promise<Map<number, number>> {
    const shared = machineSharedBytes();
    const hasGrown = shared - this.#sharedBytes >= notableGrowthBytes;
    this.#sharedBytes = hasGrown ? shared : Math.min(shared, this.#sharedBytes);
    const turn = ++this.#round % roundsBetweenSearches;
    const found = new Map<number, number>();
    for (const [leader, members] of families) {
      if (!hasGrown && !this.#bytes.has(leader) && leader % roundsBetweenSearches !== turn) continue;
      const sizes = await sizesByInode(members, pacer);
      if (sizes.size > 0)
        found.set(
          leader,
          [...sizes.values()].reduce((sum, size) => sum + size),
        );
    }
    this.#bytes = found;
    return found;
  }
}

async function sizesByInode(members: readonly number[], pacer: Pacer): Promise<Map<number, number>> {
  const sizes = new Map<number, number>();
  let left = mostDescriptors;
  for (const pid of members) {
    for (const path of descriptorsOf(pid)) {
      if (left-- === 0) return sizes;
      await pacer.pause();
      try {
        if (!readlinkSync(path).startsWith('/memfd:')) continue;
        const { ino, blocks } = statSync(path);
        sizes.set(ino, blocks * 512);
      } catch {
        // It has been closed since.
      }
    }
  }
  return sizes;
}

function* descriptorsOf(pid: number): Generator<string> {
  try {
    const folder = opendirSync(`/proc/${pid}/fd`);
    try {
      for (let entry = folder.readSync(); entry; entry = folder.readSync())
        yield `/proc/${pid}/fd/${entry.name}`;
    } finally {
      folder.closeSync();
    }
  } catch {
    // The process has ended.
  }
}

function machineSharedBytes(): number {
  try {
    return Number(/^Shmem:\s*(\d+)/m.exec(readFileSync('/proc/meminfo', 'latin1'))?.[1] ?? 0) * 1024;
  } catch {
    return 0;
  }
}
