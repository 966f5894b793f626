/** How far the page was scrolled at each entry of the tab's history. The browser gives up before the data comes. */

/** By the label of each box that scrolls. The window's is empty. */
type Place = Record<string, number>;

const storageKey = 'tenantry.places';
const mostPlaces = 50;
const patienceMs = 15_000;

const places = new Map<number, Place>(JSON.parse(sessionStorage.getItem(storageKey) ?? '[]'));
let restoring: AbortController | undefined;

function boxes(): Map<string, Element> {
  const inner = [...document.querySelectorAll('[data-keeps-place]')];
  return new Map([
    ['', document.documentElement],
    ...inner.map((box) => [box.ariaLabel ?? '', box] as const),
  ]);
}

export function savePlace(entry: number): void {
  // A page that the user only passes through keeps the place that it has not reached yet.
  if (restoring && !restoring.signal.aborted) {
    restoring.abort();
    return;
  }
  const scrolled = [...boxes()].map(([label, box]) => [label, box.scrollTop]);
  places.delete(entry);
  places.set(entry, Object.fromEntries(scrolled));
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

  const place = Object.entries(places.get(entry) ?? {});
  requestAnimationFrame(function scroll() {
    if (signal.aborted) return;
    const found = boxes();
    for (const [label, top] of place) found.get(label)?.scrollTo({ top });
    if (place.every(([label, top]) => Math.abs((found.get(label)?.scrollTop ?? 0) - top) < 1)) stop();
    else requestAnimationFrame(scroll);
  });
}
