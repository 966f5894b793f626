import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { packageFile } from '../../../src/lib/package-root.ts';
import { runBuildScript, temporaryFolder, writeSource } from '../../support/build-script.ts';
import { conformanceFixture, hostConformance } from '../../support/conformance.ts';
import { goCache } from '../../support/go-cache.ts';
import { type Code, startHostProcess } from '../../support/host-process.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { ordinaryNeeds } from '../../support/ordinary-needs.ts';
import { zip } from '../../support/zip.ts';

const command = [process.execPath, packageFile('dist/runtimes/go/host.mjs')];
const offline = { GOPROXY: 'off', GOSUMDB: 'off', GOTOOLCHAIN: 'local', GOCACHE: goCache };

async function build(source: string, env: Record<string, string> = {}): Promise<string> {
  const { succeeded, log, filepath } = await runBuildScript('go', source, { ...offline, ...env });
  expect(succeeded, log).toBe(true);
  return filepath;
}

async function load(filepath: string, functionName = '', env: Record<string, string> = {}) {
  const host = await startHostProcess(command, { TMPDIR: temporaryFolder(), ...env });
  return { ...host, loaded: await host.specialize({ filepath, functionName }) };
}

const HANDLERS = `\uFEFFpackage main
import ("context"; "fmt"; "net/http"; "os")

func init() { if os.Getenv("FAIL") != "" { panic("no database") }; Mux.HandleFunc("/", say("mux")) }
func main() { panic("never run") }
func say(text string) http.HandlerFunc { return func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, text) } }

func Plain(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "plain") }
func WithContext(ctx context.Context, w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, ctx == r.Context()) }
func Midway(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "half"); w.(http.Flusher).Flush(); panic("late") }
func Pid(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, os.Getppid()) }
func Helper(n int) int { return n }
func Generic[T any](value T) T { return value }

var Func = say("func")
var Interface http.Handler = say("interface")
var Mux = http.NewServeMux()
var Unset http.HandlerFunc
var Count, Nothing = 1, error(nil)
`.replaceAll('\n', '\r\n');

const USES_DEPENDENCY = `package main
import ("fmt"; "net/http"; "example.test/greet")
func Handler(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, greet.Text) }`;
const DEPENDENCY = 'package greet\nconst Text = "from a dependency"';

suiteNeeding('the Go host', { go: ['go', 'version'] }, () => {
  describe('conformance', () => {
    let filepath: string;
    beforeAll(async () => {
      filepath = await build(conformanceFixture('go'));
    }, 600_000);
    hostConformance({
      language: 'go',
      command,
      place: async () => ({ filepath, functionName: '' }),
      broken: { code: 'package main', cause: /Deploy the code as a source package/ },
    });
  });

  describe('the ordinary needs', () => {
    let filepath: string;
    beforeAll(async () => {
      filepath = await build(packageFile('test/fixtures/needs/go'));
    }, 600_000);
    ordinaryNeeds({
      start: () => load(filepath),
      trace:
        /^The function failed: panic: deliberate\n\S+Fail\n\tlib\/fail\.go:5\nmain\.Handler\n\tmain\.go:\d+\n$/,
      limitsBodies: false,
    });

    test('the source is left out of the files that are deployed', () => {
      expect(readdirSync(filepath, { recursive: true }).sort()).toEqual([
        '.tenantry-function',
        'data',
        'data/word.txt',
        'lib',
      ]);
    });

    test('another style than Fission’s does not load', async () => {
      const host = await startHostProcess(command);
      expect(await host.specialize({ filepath, functionName: '', style: 'app' })).toMatchObject({
        status: 500,
        body: 'Go has no style "app". Use --style fission.',
      });
    });
  });

  describe('one file with a BOM, CRLF, a main function and many handlers', () => {
    let filepath: string;
    beforeAll(async () => {
      filepath = await build(writeSource(HANDLERS));
    }, 600_000);

    test.each([
      ['Plain', 'plain'],
      ['WithContext', 'true'],
      ['Func', 'func'],
      ['Interface', 'interface'],
      ['Mux', 'mux'],
    ])('serves %s from the same build', async (entrypoint, body) => {
      expect(await (await load(filepath, entrypoint)).call()).toMatchObject({ status: 200, body });
    });

    test.each([
      ['', 'The package exports no "Handler"'],
      ['Helper', 'Helper is neither'],
      ['Unset', 'Unset is neither'],
    ])('explains the entrypoint "%s"', async (entrypoint, cause) => {
      const { loaded } = await load(filepath, entrypoint);
      expect(loaded).toMatchObject({ status: 500, body: expect.stringContaining(cause) });
      expect(loaded.body).toContain('Handlers found: Func, Interface, Midway, Mux, Pid, Plain, WithContext.');
    });

    test('a panic in init is a load error', async () => {
      const { loaded, log } = await load(filepath, 'Plain', { FAIL: '1' });
      expect(loaded).toMatchObject({ status: 500, body: 'panic: no database (main.go:4)' });
      await expect.poll(() => log.stderr).toMatch(/no database.*main\.go:4/s);
    });

    test('a panic after the first bytes breaks the connection', async () => {
      await expect((await load(filepath, 'Midway')).call()).rejects.toMatchObject({ code: 'ECONNRESET' });
    });

    test('calls bypass the launcher, and the function does not outlive it', async () => {
      const host = await load(filepath, 'Pid');
      const launcher = host.pid;
      expect((await host.call()).body).toBe(String(launcher));
      process.kill(launcher, 'SIGSTOP');
      expect((await host.call({ agent: false })).status).toBe(200);
      process.kill(launcher, 'SIGKILL');
      await expect.poll(() => host.call({ agent: false }).catch((error) => error.code)).toBe('ECONNREFUSED');
    });

    test('runs as the only file of an archive, without the x bit', async () => {
      const folder = temporaryFolder();
      copyFileSync(filepath, join(folder, 'function'));
      chmodSync(join(folder, 'function'), 0o400);
      expect((await (await load(folder, 'Plain')).call()).body).toBe('plain');
    });

    test('is built without cgo, so it needs no C library', () => {
      expect(readFileSync(filepath).toString('latin1')).toContain('CGO_ENABLED=0');
    });
  });

  describe('a module with a package of its own', () => {
    let filepath: string;
    beforeAll(async () => {
      const main = `package main
        import ("fmt"; "net/http"; "os"; "os/signal"; "syscall"; "time"; _ "example.test/fn/db")
        func Handler(w http.ResponseWriter, r *http.Request) {}
        func init() {
          stop := make(chan os.Signal, 1)
          signal.Notify(stop, syscall.SIGTERM)
          go func() { <-stop; time.Sleep(200 * time.Millisecond); fmt.Fprintln(os.Stderr, "done"); os.Exit(0) }()
        }`;
      const db = `package db
        import ("os"; "regexp")
        var pattern = regexp.MustCompile(os.Getenv("PATTERN"))
        func init() { if os.Getenv("NIL") != "" { var none *int; *none = 1 } }
        func init() { if os.Getenv("EXIT") != "" { os.Exit(3) } }`;
      filepath = await build(
        writeSource({ 'go.mod': 'module example.test/fn\n', 'main.go': main, 'db/db.go': db }),
      );
    }, 600_000);

    test('that listens for SIGTERM runs until it exits', async () => {
      expect(await (await load(filepath)).stop()).toEqual({ exitCode: 0, stdout: '', stderr: 'done\n' });
    });

    test.each([
      [{ PATTERN: '(' }, /^panic: regexp: .*missing closing .* \(db\/db\.go:3\)$/],
      [{ NIL: '1' }, /^panic: runtime error: .* nil pointer dereference \(db\/db\.go:4\)$/],
      [{ EXIT: '1' }, /^The function exited with code 3 while its packages were initialized/],
    ])('that fails to initialize with %j is explained', async (env, cause) => {
      expect((await load(filepath, '', env)).loaded).toMatchObject({
        status: 500,
        body: expect.stringMatching(cause),
      });
    });
  });

  test('a folder of source, or a binary from another build, is refused', async () => {
    for (const filepath of [packageFile('examples/functions/go'), '/bin/sh']) {
      expect((await load(filepath)).loaded.body).toContain('Deploy the code as a source package');
    }
  });

  test('the example greets', async () => {
    const host = await load(await build(packageFile('examples/functions/go')));
    expect((await host.call({ path: '/?name=Ada' })).body).toBe('{"hello":"Ada"}');
  });

  test('with no go.mod, imports are fetched from GOPROXY', async () => {
    const proxy = temporaryFolder();
    const versions = join(proxy, 'example.test/greet/@v');
    mkdirSync(versions, { recursive: true });
    const files = {
      list: 'v1.0.0\n',
      'v1.0.0.info': '{"Version":"v1.0.0"}',
      'v1.0.0.mod': 'module example.test/greet\n',
      'v1.0.0.zip': zip({ 'example.test/greet@v1.0.0/greet.go': DEPENDENCY }),
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(versions, name), content);
    const env = { GOPROXY: pathToFileURL(proxy).href, GOMODCACHE: temporaryFolder() };
    const host = await load(await build(writeSource({ 'hello.go': USES_DEPENDENCY }), env));
    expect((await host.call()).body).toBe('from a dependency');
  });

  test.each<[string, Record<string, string>]>([
    [
      'an old go.mod',
      {
        'go.mod': 'module example.test/hello\ngo 1.14\nrequire example.test/greet v1.0.0\n',
        'vendor/modules.txt': '# example.test/greet v1.0.0\n## explicit\nexample.test/greet\n',
      },
    ],
    ['no go.mod', {}],
  ])('vendor is honoured with %s', async (_, files) => {
    const code = { ...files, 'hello.go': USES_DEPENDENCY, 'vendor/example.test/greet/greet.go': DEPENDENCY };
    expect((await (await load(await build(writeSource(code)))).call()).body).toBe('from a dependency');
  });

  test.each<[string, Code, RegExp]>([
    [
      'a type error',
      { 'hello.go': 'package main\n\nfunc Handler() { missing() }' },
      /hello\.go:3:18: undefined/,
    ],
    ['a syntax error', 'package main\n\nfunc Handler( {', /main\.go:3:15: /],
    ['another package', { 'hello.go': 'package hello' }, /hello\.go:1:9: the package must be main/],
    ['no export', 'package main\nfunc handler() {}', /exports nothing/],
    ['no Go file', { 'README.md': '' }, /no \.go file/],
  ])('the build log explains %s', async (_, code, cause) => {
    const { succeeded, log, filepath } = await runBuildScript('go', writeSource(code), offline);
    expect({ succeeded, log }).toEqual({ succeeded: false, log: expect.stringMatching(cause) });
    expect(existsSync(filepath)).toBe(false);
  });
});
