// Stand-ins for the official language images. They are large, so only the tests that need them load them.
import { dirname, join } from 'node:path';
import { onKubernetes } from './backend.ts';
import { loadImages, unlessLoaded } from './cluster/control.ts';
import { warmGoCache } from './go-cache.ts';
import { imagePython } from './python-packages.ts';
import { locate, outputOf, Rootfs } from './rootfs.ts';

const lines = (text: string) => text.split('\n').filter(Boolean);
const notTests = (path: string) => !/\/(test|testdata|tests)$|_test\.go$/.test(path);

const contents = {
  nodejs(rootfs: Rootfs) {
    rootfs.addShell().addProgram(process.execPath, 'usr/local/bin/node');
    rootfs.add(join(dirname(locate('npm')), '..'), 'npm').link('usr/local/bin/npm', '/npm/bin/npm-cli.js');
  },
  python(rootfs: Rootfs) {
    const folderOf = (module: string) =>
      dirname(outputOf(imagePython, '-c', `import ${module}; print(${module}.__file__)`));
    rootfs.addShell().addProgram(imagePython).addModules(folderOf('os'), notTests).add(folderOf('pip'));
    // What compiled wheels, such as pydantic's, expect beside the C library.
    const libraries = dirname(/\/\S+\/libc\.so\S*/.exec(outputOf('ldd', imagePython))[0]);
    for (const name of ['libgcc_s.so.1', 'libdl.so.2', 'libpthread.so.0', 'librt.so.1'])
      rootfs.add(join(libraries, name));
  },
  ruby(rootfs: Rootfs) {
    const script = 'puts RbConfig::CONFIG.values_at("rubylibprefix", "rubyarchdir")';
    rootfs.addProgram(locate('ruby'), 'usr/bin/ruby');
    for (const folder of lines(outputOf('ruby', '-e', script))) rootfs.addModules(folder);
  },
  php(rootfs: Rootfs) {
    rootfs.addProgram(locate('php'), 'usr/bin/php').add('/usr/share/zoneinfo/UTC');
    rootfs.addShell().add(locate('composer'), 'usr/bin/composer').add('/usr/share/php');
    // Debian has as extensions what the official image has compiled in.
    rootfs.addModules(outputOf('php', '-r', 'echo PHP_EXTENSION_DIR;'));
    rootfs.add(outputOf('php', '-r', 'echo PHP_CONFIG_FILE_SCAN_DIR;'));
  },
  go(rootfs: Rootfs) {
    const unused = (path: string) => /\/src\/cmd$|(?<!\/src\/.*)\/(api|doc|misc)$/.test(path);
    rootfs.addShell().add(outputOf('go', 'env', 'GOROOT'), 'go', (path) => notTests(path) && !unused(path));
    rootfs.link('usr/local/bin/go', '/go/bin/go');
    // Where a build looks for its cache. Each pod would otherwise compile the standard library.
    rootfs.add(warmGoCache(), 'tmp/.cache/go-build');
    outputOf('chmod', '-R', 'a+rwX', join(rootfs.path, 'tmp/.cache'));
  },
};

export type ImageLanguage = keyof typeof contents;
const imageOf = (language: ImageLanguage) => `test.local/full-${language}:1`;

export const languageImageSettings = {
  TENANTRY_NODEJS_BUILD_IMAGE: imageOf('nodejs'),
  TENANTRY_PYTHON_IMAGE: imageOf('python'),
  TENANTRY_RUBY_IMAGE: imageOf('ruby'),
  TENANTRY_PHP_IMAGE: imageOf('php'),
  TENANTRY_PHP_BUILD_IMAGE: imageOf('php'),
  TENANTRY_GO_BUILD_IMAGE: imageOf('go'),
};

/** Does nothing on the embedded backend. */
export async function loadLanguageImage(language: ImageLanguage): Promise<void> {
  if (!onKubernetes) return;
  await unlessLoaded(imageOf(language), async () => {
    const rootfs = new Rootfs();
    contents[language](rootfs);
    await loadImages(rootfs.path, { name: imageOf(language), entrypoint: [], cmd: ['sh'] });
    rootfs.remove();
  });
}
