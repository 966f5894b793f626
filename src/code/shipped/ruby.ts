import { lockText, Pins, type ShippedFiles } from './files.ts';

export async function rubyNeedsBuild(tree: ShippedFiles): Promise<boolean> {
  if (!/^[^#\r\n\u2028\u2029]*\b(gem|gemspec|eval_gemfile)\b/m.test(await tree.manifest('Gemfile')))
    return false;
  const lock = await lockText(tree, 'Gemfile.lock');
  if (lock === undefined || !tree.names.some((name) => name.startsWith('vendor/bundle/'))) return true;
  const shipped = new Pins(
    tree.names
      .filter((path) => path.endsWith('.gemspec'))
      .flatMap((path) => {
        const [, name, version] =
          /^vendor\/bundle\/ruby\/[^/]+\/specifications\/(.+?)-(\d+\.[\w.]+?)(-.+)?\.gemspec$/s.exec(path) ??
          [];
        return name && version ? [[name, version] as const] : [];
      }),
  );
  // A gem that is not there at all may be for development, or come with Ruby.
  return [...lock.matchAll(/^ {4}(\S+) \(([\w.]+)/gm)].some(([, name = '', version = '']) =>
    shipped.excludes(name, version),
  );
}
