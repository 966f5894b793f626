import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../../src/lib/package-root.ts';
import { runBuildScript, temporaryFolder, writeSource } from '../../support/build-script.ts';
import { suiteNeeding } from '../../support/needs.ts';

/** Builds for a PHP that is older than Composer's, and lacks one of its extensions. */
function buildForOtherPhp(require: object) {
  const home = temporaryFolder();
  const file = join(home, 'described');
  execFileSync('php', [packageFile('dist/runtimes/php/platform.php'), 'describe', file]);
  const { 'ext-phar': _lacking, ...platform } = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify({ ...platform, php: '7.4.1' }));
  // The image's own configuration, which has to stay in force.
  const repositories = [{ type: 'path', url: 'packages/*' }, { packagist: false }];
  writeFileSync(join(home, 'config.json'), JSON.stringify({ repositories }));
  const library = (version: string, php: string) =>
    JSON.stringify({ name: 'test/lib', version, require: { php } });
  const source = writeSource({
    'composer.json': JSON.stringify({ require }),
    'packages/old/composer.json': library('1.0.0', '>=7'),
    'packages/new/composer.json': library('2.0.0', '>=8'),
  });
  const variables = { COMPOSER_HOME: home, COMPOSER_DISABLE_NETWORK: '1', TENANTRY_PHP_PLATFORM: file };
  return runBuildScript('php', source, variables);
}

suiteNeeding('a build for another PHP', { composer: ['composer', '--no-interaction', '--version'] }, () => {
  test('chooses the versions that run on it', async () => {
    const outcome = await buildForOtherPhp({ 'test/lib': '*', 'ext-json': '*' });
    expect(outcome).toMatchObject({ succeeded: true, log: expect.stringContaining('test/lib (1.0.0)') });
  });

  test('fails with the name of an extension that it lacks', async () => {
    const outcome = await buildForOtherPhp({ 'ext-phar': '*' });
    expect(outcome).toMatchObject({ succeeded: false, log: expect.stringContaining('ext-phar') });
  });
});
