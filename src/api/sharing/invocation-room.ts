import type { InvocationRoom } from '../../calls/invocation.ts';
import { sliceLength } from '../../lib/slices.ts';
import type { Share } from './share.ts';

/** JSON may spell a byte with six characters, and the same answer may also be asked for in base64. */
const mostSpelledPerByte = 6 + 4 / 3;

/** The function never waits for room, and its answer is not loaded until there is room to send it. */
export function roomForInvocation(share: Share): InvocationRoom {
  const answer = share.park();
  return {
    pacer: share.pacer,
    gone: share.gone,
    add(chunk) {
      const added = answer.add(chunk);
      return answer.length > sliceLength
        ? Promise.resolve(added).then(() => share.afterReceiving(chunk.length))
        : added;
    },
    async load() {
      await answer.reserve(share.answer, answer.length * mostSpelledPerByte);
      const slices: Buffer[] = [];
      for await (const slice of answer.slices()) slices.push(slice);
      await answer.discard();
      return slices;
    },
  };
}
