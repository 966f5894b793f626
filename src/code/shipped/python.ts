import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { Pacer } from '../../lib/pacer.ts';
import { fieldsOf } from '../../runtimes/nodejs/build/packages.ts';
import type { Style } from '../../workloads/styles.ts';
import { lockText, Pins, refusingInvalid, type ShippedFiles } from './files.ts';

const [maxRequirementFiles, maxClausesLength] = [16, 256];
/** What stands for requirements that only a build can work out. */
const unknown = '-e .';

const normalName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

export async function pythonNeedsBuild(tree: ShippedFiles, style: Style): Promise<boolean> {
  const shipped = new Map(
    tree.names.flatMap((path) => {
      const [, name, version] = /^([^/-]+)-([^/]+)\.dist-info\//.exec(path) ?? [];
      return name && version ? [[normalName(name), version] as const] : [];
    }),
  );
  const sockets = shipped.has('websockets') ? 'websockets' : 'wsproto';
  const server = style === 'app' ? ['uvicorn', 'a2wsgi', sockets] : [];
  const named = [...(await inRequirements(tree)), ...(await inProject(tree))];
  const requirements = [...(named.length > 0 ? named : await inPipfile(tree)), ...server];
  if (requirements.length === 0) return shipped.size === 0 && (await inSetup(tree));
  const lock = await lockText(tree, 'uv.lock');
  if (shipped.size === 0 || lock === undefined) return true;
  const locked = [...lock.matchAll(/^name = "(.+)"\r?\nversion = "(.+)"/gm)];
  const pins = new Pins(locked.map(([, name = '', version = '']) => [name, version]));
  if ([...shipped].some(([name, version]) => pins.excludes(name, version))) return true;

  const shipsFromPaths = tree.names.some((name) => /^[^/]+\.dist-info\/direct_url\.json$/.test(name));
  const pacer = new Pacer();
  for (const requirement of requirements) {
    const [, name, clauses = '', marker] =
      /^(\w[\w.-]*)\s*(?:\[[^\]]*\]\s*)?((?:[(<>=!~@][^;]*)?)(;.*)?$/.exec(requirement) ?? [];
    const version = name && shipped.get(normalName(name));
    // A marker may leave it out on this platform. An editable one is never in the folder that pip installs to.
    const isMet = version
      ? fits(version, clauses)
      : name
        ? marker
        : shipsFromPaths && !requirement.startsWith('-');
    if (!isMet) return true;
    await pacer.pause();
  }
  return false;
}

async function inRequirements(tree: ShippedFiles): Promise<string[]> {
  const [files, found] = [new Set(['requirements.txt']), [] as string[]];
  for (const file of files) {
    if (files.size > maxRequirementFiles) return [unknown];
    for (const written of (await tree.manifest(file)).replace(/\\\r?\n/g, ' ').split('\n')) {
      const line = written.replace(/(^|\s)(#|--hash).*/s, '').trim();
      const included = /^(?:-r|--requirement)[\s=]*(.+)/.exec(line)?.[1];
      const path = included && posix.join(file, '..', included);
      if (path && tree.files.has(path)) files.add(path);
      else if (path || /^([^-]|-e|--editable)/.test(line)) found.push(line);
    }
  }
  return found;
}

async function inProject(tree: ShippedFiles): Promise<string[]> {
  const text = await tree.manifest('pyproject.toml');
  const { project, tool } = refusingInvalid('pyproject.toml', () => parse(text));
  const { dependencies, dynamic } = fieldsOf(project);
  const isDynamic =
    Array.isArray(dynamic) && dynamic.includes('dependencies') && !tree.files.has('requirements.txt');
  const ofPoetry = Object.keys(fieldsOf(fieldsOf(fieldsOf(tool).poetry).dependencies));
  return [
    ...(Array.isArray(dependencies) ? dependencies.map((each) => String(each).trim()) : []),
    ...(isDynamic ? [unknown] : []),
    ...ofPoetry.filter((name) => name !== 'python'),
  ];
}

async function inPipfile(tree: ShippedFiles): Promise<string[]> {
  const text = await tree.manifest('Pipfile');
  return Object.keys(fieldsOf(refusingInvalid('Pipfile', () => parse(text)).packages));
}

async function inSetup(tree: ShippedFiles): Promise<boolean> {
  return /install_requires/.test((await tree.manifest('setup.py')) + (await tree.manifest('setup.cfg')));
}

/** By release numbers. Where those cannot tell, as between 2.0rc1 and 2.0, the build is left to. */
function fits(version: string, clauses: string): boolean {
  if (clauses.startsWith('@')) return true;
  if (clauses.length > maxClausesLength) return false;
  const own = version.replace(/\+.*/, '');
  return clauses.split(',').every((clause) => {
    const [, operator, wanted = '', wildcard] =
      /^([<>=!~]+)(.*?)(\.\*)?$/.exec(clause.replace(/[\s()]/g, '')) ?? [];
    if (!operator) return true;
    if ([version, own].includes(wanted)) return !['<', '>', '!='].includes(operator);
    const [have, want] = [releaseOf(own), releaseOf(wanted)];
    const order = (length = Math.max(have.length, want.length)): number =>
      Array.from({ length }, (_, at) => (have[at] ?? 0) - (want[at] ?? 0)).find(Boolean) ?? 0;
    if (wildcard) return (order(want.length) === 0) === (operator === '==');
    // With the same numbers, it is what follows them that decides.
    if (order() === 0 && /[^\d.]/.test(own + wanted)) return operator === '>=' && own.includes('post');
    const outcomes: Record<string, boolean> = {
      '==': order() === 0,
      '!=': order() !== 0,
      '<': order() < 0,
      '<=': order() <= 0,
      '>': order() > 0,
      '>=': order() >= 0,
      '~=': order() >= 0 && order(want.length - 1) === 0,
    };
    return outcomes[operator] ?? false;
  });
}

const releaseOf = (version: string): number[] =>
  (/\d+(\.\d+){0,9}/.exec(version)?.[0] ?? '').split('.').map(Number);
