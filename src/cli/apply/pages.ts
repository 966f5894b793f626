import { maxTenantsAtOnce, type Wanted } from '../../manifests/wanted.ts';

/** Proxies often refuse a body of over 1 MiB, and the server one of over 50,000 values. */
const most = { tenants: maxTenantsAtOnce, bytes: 900_000, values: 40_000 };

function sizeOf(value: unknown): { bytes: number; values: number } {
  let values = 0;
  const json = JSON.stringify(value, (_key, part: unknown) => {
    values++;
    return part;
  });
  return { bytes: Buffer.byteLength(json), values };
}

/** Splits a manifest by its tenants into parts that each fit one request. Each has the name and all plans. */
export function pagesOf({ tenants = {}, ...shared }: Wanted): Wanted[] {
  const empty = { tenants: 0, ...sizeOf(shared) };
  const pages: Array<Array<[string, NonNullable<Wanted['tenants']>[string]]>> = [];
  let used = empty;
  for (const entry of Object.entries(tenants)) {
    const { bytes, values } = sizeOf(entry);
    const isFull =
      used.tenants === most.tenants || used.bytes + bytes > most.bytes || used.values + values > most.values;
    if (isFull || pages.length === 0) {
      pages.push([]);
      used = empty;
    }
    pages.at(-1)?.push(entry);
    used = { tenants: used.tenants + 1, bytes: used.bytes + bytes, values: used.values + values };
  }
  return pages.map((page) => ({ ...shared, tenants: Object.fromEntries(page) }));
}

export function pagesOfNames(names: readonly string[]): string[][] {
  return Array.from({ length: Math.ceil(names.length / most.tenants) }, (_, page) =>
    names.slice(page * most.tenants, (page + 1) * most.tenants),
  );
}
