// A cluster reaches no registry, so what its builds install is fetched first. If that fails, their suite says so.
import { spawnSync } from 'node:child_process';
import { imagePython, pythonPackageNeeds } from '../python-packages.ts';

for (const [program, ...args] of Object.values(pythonPackageNeeds(imagePython)))
  spawnSync(program, args, { stdio: 'inherit' });
