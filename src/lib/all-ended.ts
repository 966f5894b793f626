/** Like `Promise.all`, but reports a failure only once all have ended, so that none outlasts a clean-up. */
export async function allEnded(work: ReadonlyArray<Promise<unknown>>): Promise<void> {
  const failure = (await Promise.allSettled(work)).find((result) => result.status === 'rejected');
  if (failure) throw failure.reason;
}
