const intervalMs = 50;

/** Merges a burst of calls into one, so that a thousand events cost a few renders. */
export function throttle(run: () => void): { request(): void; cancel(): void } {
  let timer: number | undefined;
  return {
    request() {
      timer ??= setTimeout(() => {
        timer = undefined;
        run();
      }, intervalMs);
    },
    cancel: () => clearTimeout(timer),
  };
}
