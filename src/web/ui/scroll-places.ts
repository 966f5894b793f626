/** How far the page was scrolled at each entry of the tab's history. The browser gives up before the data comes. */

const storageKey = 'tenantry.places';
const mostPlaces = 50;
const patienceMs = 15_000;

const places = new Map<number, number>(JSON.parse(sessionStorage.getItem(storageKey) ?? '[]'));
let restoring: AbortController | undefined;

export function savePlace(entry: number): void {
  // A page that the user only passes through keeps the place that it has not reached yet.
  if (restoring && !restoring.signal.aborted) {
    restoring.abort();
    return;
  }
  places.delete(entry);
  places.set(entry, scrollY);
  try {
    sessionStorage.setItem(storageKey, JSON.stringify([...places].slice(-mostPlaces)));
  } catch {
    // With the storage full, the places last until a reload.
  }
}

/** Keeps trying while the page's content arrives, unless the user takes over. */
export function restorePlace(entry: number): void {
  restoring = new AbortController();
  const { signal } = restoring;
  const stop = restoring.abort.bind(restoring);
  for (const input of ['wheel', 'pointerdown', 'keydown']) addEventListener(input, stop, { signal });
  setTimeout(stop, patienceMs);

  const top = places.get(entry) ?? 0;
  requestAnimationFrame(function scroll() {
    if (signal.aborted) return;
    scrollTo({ top });
    if (Math.abs(scrollY - top) < 1) stop();
    else requestAnimationFrame(scroll);
  });
}
