// Prints every name that users of a built checkout may rely on, one to a line: node list-names.mjs CHECKOUT
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const inCheckout = (path) => resolve(process.argv[2], path);
const read = (path) => readFileSync(inCheckout(path), 'utf8');
const load = (path) => import(pathToFileURL(inCheckout(path)));
const names = [];

for (const [path, methods] of Object.entries(JSON.parse(read('schema/openapi.json')).paths))
  for (const method of Object.keys(methods)) names.push(`route ${method.toUpperCase()} ${path}`);

for (const { flag, variable } of (await load('dist/settings/index.js')).settings)
  names.push(`setting --${flag} ${variable}`);

const { labels, annotations } = await load('dist/cluster/markers.js');
for (const label of Object.values(labels)) names.push(`label ${label}`);
for (const annotation of Object.values(annotations)) names.push(`annotation ${annotation}`);

for (const [entry, target] of Object.entries(JSON.parse(read('package.json')).exports)) {
  names.push(`export ${entry}`);
  const declarations = target.types ? read(target.types) : '';
  for (const [, list, single] of declarations.matchAll(
    /^export (?:type )?\{(.*?)\}|^export (?:declare )?\w+ (\w+)/gms,
  ))
    for (const name of list?.match(/\w+(?=\s*(,|$))/g) ?? [single]) names.push(`export ${entry} ${name}`);
}

for (const [name, entry] of (await load('dist/cli/command-table.js')).commands) {
  names.push(`command ${name}`);
  // The flags of `serve` are the settings.
  if (entry.internal || name === 'serve') continue;
  const help = await printedBy(async () => (await entry.load())(['--help'], { name, summary: '' }));
  for (const [, short, long] of help.matchAll(/^ {2}(?:(-\w),| {3}) (--[\w-]+)/gm))
    names.push(`command ${name} ${long}`, ...(short ? [`command ${name} ${short}`] : []));
}

console.log([...new Set(names)].sort().join('\n'));

async function printedBy(work) {
  const { write } = process.stdout;
  let text = '';
  process.stdout.write = (chunk) => {
    text += chunk;
  };
  await work().finally(() => Object.assign(process.stdout, { write }));
  return text;
}
