// The judge of what a zip's paths come to is the file system.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { vetZip } from '../../src/code/vet-zip.ts';
import { Refusal } from '../../src/lib/refusal.ts';
import { defaultUnzipLimits as limits, unzip } from '../../src/storage/zip/unzip.ts';
import { temporaryDirectory } from '../support/backend.ts';
import { link, type ZipEntry, zip } from '../support/zip.ts';
import { sized } from './support/plan.ts';
import { check } from './support/properties.ts';

const runs = sized(4000, 100);
const pathOf = (parts: string[], separators = ['/']) =>
  fc
    .tuple(
      fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }),
      fc.constantFrom(...separators),
    )
    .map(([chosen, separator]) => chosen.join(separator));
// No absolute path, and no more climbs than the test's own folder is deep, so even a broken unzip stays in it.
const name = pathOf(['a', 'a', 'b', 'b', 'c', '.', '..', 'é', 'e\u0301', 'a\0'], ['/', '/', '//', '\\']);
const entry = fc.oneof(
  name.map((path) => ({ name: path, content: `content of ${path}` })),
  name.map((path) => ({ name: `${path}/`, mode: 0o40755 })),
  fc.tuple(name, pathOf(['a', 'b', '.', '..', '..'])).map(([path, target]) => link(path, target)),
);
const zips = fc.array(entry, { minLength: 1, maxLength: 4 });

/** Every path below a folder, without following links. */
function walk(folder: string): string[] {
  return readdirSync(folder)
    .map((each) => join(folder, each))
    .flatMap((path) => [path, ...(lstatSync(path).isDirectory() ? walk(path) : [])]);
}

function deepFolder() {
  const top = realpathSync(temporaryDirectory());
  const parent = join(top, ...'a'.repeat(12));
  mkdirSync(parent, { recursive: true });
  const [file, root] = [join(temporaryDirectory(), 'code.zip'), join(parent, 'root')];
  const outside = () => walk(top).filter((path) => !`${path}/`.startsWith(`${root}/`));
  const place = (entries: ZipEntry[]) => {
    rmSync(root, { recursive: true, force: true });
    writeFileSync(file, zip(entries));
  };
  return { file, root, outside, place };
}

function unlessRefused(error: unknown): undefined {
  expect(error).toBeInstanceOf(Refusal);
}

test('no zip writes or links outside its folder, and one that is unpacked has lost no file', async () => {
  const { file, root, outside, place } = deepFolder();
  const before = outside();
  let unpacked = 0;
  const property = fc.asyncProperty(zips, async (entries) => {
    place(entries);
    const succeeded = await unzip(file, root, limits).then(() => true, unlessRefused);
    expect(outside()).toEqual(before);
    if (!succeeded) return;
    unpacked++;
    for (const path of walk(root).filter(existsSync))
      expect(`${realpathSync.native(path)}/`.slice(0, root.length + 1)).toBe(`${root}/`);
    for (const { name, content } of entries.filter(({ mode }) => !mode))
      expect(readFileSync(join(root, name.replaceAll('\\', '/')), 'utf8')).toBe(content);
  });
  await check(property, runs);
  expect(unpacked).toBeGreaterThan(runs / 10);
});

test('a zip that is accepted at upload can be unpacked, with all its files and no link that leads outside', async () => {
  const { file, root, place } = deepFolder();
  const work = temporaryDirectory();
  let accepted = 0;
  const property = fc.asyncProperty(zips, fc.constantFrom('', 'wrapper/'), async (entries, wrapper) => {
    place(entries.map((each) => ({ ...each, name: wrapper + each.name })));
    const vetted = await vetZip(file, work, { limits }).catch(unlessRefused);
    if (!vetted) return;
    accepted++;
    await unzip(vetted.path, root, limits);
    const paths = walk(root);
    const contents = paths
      .filter((path) => lstatSync(path).isFile())
      .map((path) => readFileSync(path, 'utf8'));
    expect(contents.sort()).toEqual(entries.flatMap(({ mode, content }) => (mode ? [] : content)).sort());
    for (const path of paths.filter(existsSync))
      expect(`${realpathSync.native(path)}/`.slice(0, root.length + 1)).toBe(`${root}/`);
  });
  await check(property, runs);
  expect(accepted).toBeGreaterThan(runs / 10);
});
