import { fieldsOf } from '../../runtimes/nodejs/build/packages.ts';
import { jsonIn, lockText, type ShippedFiles } from './files.ts';

const record = 'vendor/composer/installed.json';

export async function phpNeedsBuild(tree: ShippedFiles): Promise<boolean> {
  const manifest = jsonIn('composer.json', await tree.manifest('composer.json'));
  // A name without a vendor, such as `php` or `ext-json`, is a demand on the platform.
  if (!Object.keys(fieldsOf(manifest.require)).some((name) => name.includes('/'))) return false;
  if (!tree.files.has('vendor/autoload.php')) return true;
  if (!tree.files.has(record)) return false;
  const [locked, installed] = [await packagesIn(tree, 'composer.lock'), await packagesIn(tree, record)];
  return !locked || !installed || [...locked].some((each) => !installed.has(each));
}

async function packagesIn(tree: ShippedFiles, file: string): Promise<Set<string> | undefined> {
  const text = await lockText(tree, file);
  if (text === undefined) return undefined;
  const json = jsonIn(file, text);
  // Composer 1 wrote its record as a bare list.
  const packages = Object.values(fieldsOf(json.packages ?? json)).map(fieldsOf);
  // A branch keeps its version from one commit to the next.
  return new Set(
    packages.map(({ name, version, source }) => JSON.stringify([name, version, fieldsOf(source).reference])),
  );
}
