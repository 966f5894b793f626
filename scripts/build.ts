import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildDashboard } from './build-dashboard.ts';
import { bundlePrograms } from './bundle.ts';
import { bundleCommand } from './bundle-command.ts';

const stamp = 'dist/.source-hash';

function hashSources(): string {
  const sources = readdirSync('src', { recursive: true, encoding: 'utf8' })
    .map((name) => join('src', name))
    .filter((path) => statSync(path).isFile() && !path.endsWith('.test.ts'));
  const hash = createHash('sha256');
  const recipes = [
    'package-lock.json',
    'tsconfig.json',
    'tsconfig.build.json',
    'scripts/build.ts',
    'scripts/bundle.ts',
    'scripts/bundle-command.ts',
    'scripts/build-dashboard.ts',
  ];
  for (const path of [...sources.sort(), ...recipes]) {
    hash.update(path).update(readFileSync(path));
  }
  return hash.digest('hex');
}

const sourceHash = hashSources();
const current = existsSync(stamp) && readFileSync(stamp, 'utf8') === sourceHash;

if (!(current && process.argv.includes('--if-stale'))) {
  console.error('Building...');
  rmSync('dist', { recursive: true, force: true });
  const tsc = 'node_modules/typescript/bin/tsc';
  const { status } = spawnSync(process.execPath, [tsc, '--project', 'tsconfig.build.json'], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(status ?? 1);
  await Promise.all([bundleCommand(), bundlePrograms(), buildDashboard()]);
  chmodSync('dist/main.js', 0o755);
  writeFileSync(stamp, sourceHash);
}
