import { totalmem } from 'node:os';

/** The rest is for the server, builds, warm hosts and the file cache, and for growth between two measurements. */
const shareForInstances = 0.5;

/** A quantity: the share of this machine's memory, or of its container's, that instances get by default. */
export function defaultMemoryBudget(): string {
  // Where nothing constrains it, Node.js answers with 0, nothing or a huge number, depending on its version.
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  return `${Math.floor((bytes * shareForInstances) / 2 ** 20)}Mi`;
}
