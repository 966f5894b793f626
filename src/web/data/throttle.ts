const waitMs = { least: 50, most: 800 };

/**
 * Merges a burst of calls into one, so that a thousand events cost a few renders. The wait grows while
 * the burst lasts, or drawing would take the time that is needed to keep up with it.
 */
export function throttle(run: () => void): { request(): void; cancel(): void } {
  let timer: number | undefined;
  let wait = waitMs.least;
  let ranAt = Number.NEGATIVE_INFINITY;
  return {
    request() {
      if (timer !== undefined) return;
      const lasting = performance.now() - ranAt < wait;
      wait = lasting ? Math.min(2 * wait, waitMs.most) : waitMs.least;
      timer = setTimeout(() => {
        timer = undefined;
        ranAt = performance.now();
        run();
      }, wait);
    },
    cancel: () => clearTimeout(timer),
  };
}
