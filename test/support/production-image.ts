// The image that the Dockerfile describes, with this machine's Node.js standing in for its base.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { loadImages, unlessLoaded } from './cluster/control.ts';
import { outputOf, Rootfs } from './rootfs.ts';

export const productionImage = { repository: 'test.local/tenantry-production', tag: '1' };

const name = `${productionImage.repository}:${productionImage.tag}`;

export function loadProductionImage(): Promise<void> {
  return unlessLoaded(name, assembleAndLoad);
}

async function assembleAndLoad(): Promise<void> {
  const lastStage = readFileSync('Dockerfile', 'utf8')
    .split(/^FROM /m)
    .at(-1);
  const instruction = (keyword: string) => new RegExp(`^${keyword} (.*)$`, 'm').exec(lastStage)[1];
  const variables = instruction('ENV').split(' ');

  const rootfs = new Rootfs().addProgram(process.execPath, 'usr/local/bin/node');
  await promisify(execFile)('npm', ['run', 'assemble', '--', join(rootfs.path, 'app')]);
  // The real base has all of the C library, of which native modules need more than Node.js does.
  const native = outputOf('find', rootfs.path, '-name', '*.node', '-not', '-path', '*musl*');
  rootfs.addLibrariesOf(native.split('\n'));
  await loadImages(rootfs.path, {
    name,
    entrypoint: JSON.parse(instruction('ENTRYPOINT')),
    cmd: JSON.parse(instruction('CMD')),
    env: Object.fromEntries(variables.map((pair) => pair.split('='))),
    user: instruction('USER'),
  });
  rootfs.remove();
}
