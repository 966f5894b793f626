/**
 * A generator's own `return()` waits for its next `yield`, which on a quiet stream is never. This
 * wrapper aborts the generator's signal first, so that a reader that leaves frees everything at once.
 * The signal also aborts with `outer`.
 */
export function interruptible<T>(
  outer: AbortSignal,
  open: (signal: AbortSignal) => AsyncGenerator<T>,
): AsyncIterableIterator<T> {
  const reader = new AbortController();
  const stop = (): void => {
    outer.removeEventListener('abort', stop);
    reader.abort();
  };
  if (outer.aborted) stop();
  else outer.addEventListener('abort', stop);

  const generator = open(reader.signal);
  return {
    next: () => generator.next(),
    return() {
      stop();
      return generator.return(undefined);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
