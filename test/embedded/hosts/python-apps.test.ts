import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import WebSocket from 'ws';
import { linesByCall } from '../../support/conformance.ts';
import { type Code, writeCode } from '../../support/host-process.ts';
import { suiteNeeding } from '../../support/needs.ts';
import { loadPython, posting, servePython, startPythonHost } from '../../support/python-host.ts';
import { pythonPackageNeeds, pythonPackages } from '../../support/python-packages.ts';

const asApp = (entrypoint?: string) => ({ style: 'app', entrypoint, packages: pythonPackages() });
const routed = {
  host: 'shop.example.test:8443',
  'x-forwarded-proto': 'https',
  'x-forwarded-prefix': '/acme/caf%C3%A9',
  'x-real-ip': '192.0.2.7',
};
const base = 'https://shop.example.test:8443/acme/caf%C3%A9';

const django = (interface_: string) => ({
  'shop/settings.py': `SECRET_KEY = "made for this test"
ALLOWED_HOSTS = ["shop.example.test"]
ROOT_URLCONF = "shop.urls"
MIDDLEWARE = ["django.middleware.common.CommonMiddleware"]`,
  'shop/urls.py': `from django.http import HttpResponse, JsonResponse
from django.urls import path, reverse
def item(request, name):
    print("seen", name)
    link = request.build_absolute_uri(reverse("item", args=["b"]))
    return JsonResponse({"name": name, "link": link, "client": request.META["REMOTE_ADDR"]})
urlpatterns = [path("items/<name>/", item, name="item"), path("body", lambda request: HttpResponse(request.body))]`,
  [`shop/${interface_}.py`]: `import os
from django.core.${interface_} import get_${interface_}_application
os.environ["DJANGO_SETTINGS_MODULE"] = "shop.settings"
application = get_${interface_}_application()`,
});

/** Each has an item that links to another, with a final slash, and answers the body that it is sent. */
const frameworks: [string, Code, string?][] = [
  [
    'FastAPI',
    {
      'main.py': `import uvicorn
from fastapi import FastAPI, Request, Response
app = FastAPI()
app.root_path = "/at-home"
@app.get("/items/{name}/")
def item(name: str, request: Request):
    print("seen", name)
    return {"name": name, "link": str(request.url_for("item", name="b")), "client": request.client.host}
@app.post("/body")
async def body(request: Request):
    return Response(await request.body())
uvicorn.run(app, uds="unused")`,
    },
  ],
  [
    'Starlette',
    {
      'app.py': `from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
async def item(request):
    print("seen", name := request.path_params["name"])
    return JSONResponse({"name": name, "link": str(request.url_for("item", name="b")), "client": request.client.host})
async def body(request):
    return Response(await request.body())
site = Starlette(routes=[Route("/items/{name}/", item), Route("/body", body, methods=["POST"])])`,
    },
    'app:site',
  ],
  [
    'Flask',
    {
      'src/shop/__init__.py': `from flask import Flask, request, url_for
def create_app(word, *, other):
    app = Flask(__name__)
    @app.get("/items/<name>/")
    def item(name):
        print(word, name)
        return {"name": name, "link": url_for("item", name=other, _external=True), "client": request.remote_addr}
    app.post("/body")(lambda: request.get_data())
    app.run(host="unix://unused")
    return app`,
    },
    'shop:create_app("seen", other="b")',
  ],
  ['Django on WSGI', django('wsgi'), 'shop.wsgi.application'],
  ['Django on ASGI', django('asgi'), 'shop.asgi:application'],
];

const streamingFlask = `import itertools, time
from flask import Flask, request, stream_with_context
app = Flask(__name__)
@app.post("/echo")
def echo():
    return stream_with_context(iter(lambda: request.environ["wsgi.input"].readline(), b""))
@app.post("/upload")
def upload():
    print("reading")
    try:
        print("whole", request.get_data())
    except Exception:
        print("cut off")
    return ""
@app.get("/endless")
def endless():
    return ticks()
def ticks():
    try:
        yield from (time.sleep(0.01) or "tick" for _ in itertools.count())
    finally:
        print("closed")`;

const streamingAsgi = `async def app(scope, receive, send):
    assert scope["type"] == "http"
    await send({"type": "http.response.start", "status": 200})
    while (message := await receive())["body"] or message["more_body"]:
        await send({"type": "http.response.body", "body": message["body"], "more_body": True})
        if not message["more_body"]:
            break
    await send({"type": "http.response.body"})`;

const living = (starting: string) => `import asyncio, contextlib, logging, os
from fastapi import FastAPI, Request, WebSocket
@contextlib.asynccontextmanager
async def lifespan(app):
    ${starting}
    yield {"word": "started"}
    await asyncio.sleep(0.2)
    print("stopped")
app = FastAPI(lifespan=lifespan)
@app.get("/wait")
async def wait(request: Request):
    print("waiting")
    while not os.path.exists("release"):
        await asyncio.sleep(0.01)
    return request.state.word
@app.get("/fail")
async def fail():
    logging.getLogger("uvicorn.error").info("about to")
    1 / 0
@app.websocket("/socket")
async def socket(websocket: WebSocket):
    await websocket.accept()
    async for message in websocket.iter_text():
        print(message)
        await websocket.send_text(f"{message} {websocket.url}")`;

suiteNeeding('Python apps', pythonPackageNeeds(), () => {
  test.each(frameworks)(
    '%s knows its prefix and its caller, and logs only its own lines',
    async (_name, code, entrypoint) => {
      const host = await servePython(code, asApp(entrypoint));
      const item = await host.call({
        path: '/items/a%20%C3%A9/',
        headers: { ...routed, 'x-request-id': 'r1' },
      });
      const { link, ...rest } = JSON.parse(item.body);
      expect(rest).toEqual({ name: 'a é', client: '192.0.2.7' });
      expect(new URL(link).href).toBe(`${base}/items/b/`);

      const { headers } = await host.call({ path: '/items/a', headers: routed });
      expect(new URL(headers.location, base).href).toBe(`${base}/items/a/`);

      const parts = [Buffer.from([0xff, 0]), Buffer.alloc(2_000_000, 'b')];
      for (const body of [parts, Buffer.concat(parts)]) {
        const { bytes } = await host.call({ ...posting('a/b', body, routed), path: '/body' });
        expect(bytes.equals(Buffer.concat(parts))).toBe(true);
      }
      expect((await host.specialize({ filepath: '/other', functionName: '' })).status).toBe(400);
      const { exitCode, stdout, stderr } = await host.stop();
      expect([exitCode, linesByCall(stdout).r1, stderr]).toEqual([0, ['seen a é'], '']);
    },
  );

  test.each([
    ['wsgi', 'static/'],
    ['asgi', '/static/'],
  ])('Django on %s links to %s below the prefix of each call', async (interface_, staticUrl) => {
    const code = django(interface_);
    code['shop/settings.py'] += `
INSTALLED_APPS = ["django.contrib.staticfiles"]
STATIC_URL, MEDIA_URL, DEBUG = "${staticUrl}", "media/", True`;
    code['shop/urls.py'] = `from django.conf import settings
from django.conf.urls.static import static as serve_files
from django.core.files.storage import FileSystemStorage, default_storage
from django.http import HttpResponse
from django.templatetags.static import static
from django.urls import path
def links(request):
    elsewhere = FileSystemStorage(base_url="//cdn.example.test/")
    return HttpResponse(f'{static("a.css")} {default_storage.url("b.txt")} {elsewhere.url("c")}')
urlpatterns = [path("", links), *serve_files(settings.MEDIA_URL, document_root="uploads")]`;
    const host = await servePython(
      { ...code, 'uploads/b.txt': 'uploaded' },
      asApp(`shop.${interface_}.application`),
    );
    for (const prefix of ['/acme/caf%C3%A9', '/shop', '']) {
      const headers = { ...routed, 'x-forwarded-prefix': prefix };
      expect((await host.call({ headers })).body).toBe(
        `${prefix}/static/a.css ${prefix}/media/b.txt //cdn.example.test/c`,
      );
      expect((await host.call({ path: '/media/b.txt', headers })).body).toBe('uploaded');
    }
  });

  test.each([
    ['WSGI', streamingFlask],
    ['ASGI', streamingAsgi],
  ])('an app on %s answers while the request is still coming', async (_name, code) => {
    const { socketPath } = await servePython(code, asApp());
    const call = request({ socketPath, method: 'POST', path: '/echo' });
    call.write('one\n');
    const [response] = await once(call, 'response');
    await once(response, 'readable');
    expect(String(response.read())).toBe('one\n');
    call.end('two\n');
    expect(await text(response)).toBe('two\n');
  });

  test('a WSGI app hears that its caller has left, and runs more calls than a small pool would', async () => {
    const host = await servePython(streamingFlask, asApp());
    const streams = await Promise.all(Array.from({ length: 20 }, () => host.open({ path: '/endless' })));
    for (const stream of streams) stream.destroy();
    await expect.poll(() => host.log.stdout.match(/closed/g)?.length).toBe(20);

    const upload = connect(host.socketPath);
    upload.write('POST /upload HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n');
    await expect.poll(() => host.log.stdout).toContain('reading');
    upload.destroy();
    await expect.poll(() => host.log.stdout).toContain('cut off');
  });

  test('FastAPI has its docs, WebSockets and traces, and shuts down after its last call', async () => {
    const host = await servePython({ 'main.py': living('pass') }, asApp());
    expect(
      decodeURI((await host.call({ path: '/docs', headers: routed })).body.match(/url: '(.*)'/)[1]),
    ).toBe('/acme/café/openapi.json');
    expect((await host.call({ path: '/openapi.json', headers: routed })).status).toBe(200);

    const socket = new WebSocket('ws://unused/socket', {
      headers: { ...routed, 'x-request-id': 'socket' },
      createConnection: () => connect(host.socketPath),
    });
    await once(socket, 'open');
    socket.send('hello');
    const [said, url] = String((await once(socket, 'message'))[0]).split(' ');
    expect([said, new URL(url).href]).toEqual(['hello', `${base.replace('https', 'wss')}/socket`]);

    const failed = await host.call({ path: '/fail', headers: { 'x-request-id': 'failed' }, agent: false });
    expect(failed.status).toBe(500);

    const waiting = host.call({ path: '/wait' });
    await expect.poll(() => host.log.stdout).toContain('waiting');
    const stopped = host.stop();
    await expect.poll(() => host.call({ agent: false }).catch((error) => error.code)).toBe('ECONNREFUSED');
    writeFileSync(join(host.folder, 'deployarchive/release'), '');
    expect((await waiting).body).toBe('"started"');
    const { exitCode, stdout, stderr } = await stopped;
    expect([exitCode, linesByCall(stdout)]).toEqual([
      0,
      { socket: ['hello'], untagged: ['waiting', 'stopped'] },
    ]);
    expect(Object.keys(linesByCall(stderr))).toEqual(['failed']);
    expect(stderr).toMatch(/about to.*File "main.py", line 19.*ZeroDivisionError/s);
    expect(stderr).not.toMatch(/deployarchive|tenantry_host|uvicorn\//);
  });

  test('a connection from before the load does not miss the app', async () => {
    const host = await startPythonHost(pythonPackages());
    expect((await host.call({ path: '/healthz' })).body).toBe('ok');
    const code =
      'def app(env, respond):\n    respond("200 OK", [])\n    return [env["PATH_INFO"].encode("latin-1")]';
    await host.specialize({ filepath: writeCode(host.folder, code), functionName: '', style: 'app' });
    expect((await host.call({ path: '/healthz' })).body).toBe('/healthz');
    expect((await host.call({ path: '/%FF', headers: routed })).bytes).toEqual(
      Buffer.from('/\xff', 'latin1'),
    );
  });

  test('a SIGTERM during the load is not lost', async () => {
    const host = await servePython(
      `import signal\nsignal.raise_signal(signal.SIGTERM)\n${streamingAsgi}`,
      asApp(),
    );
    expect(await host.exited).toEqual([0, null]);
  });

  test.each<[string, string, string?]>([
    ['RuntimeError: no database (main.py:5)', living('raise RuntimeError("no database")')],
    [
      'The app failed to start. no queue',
      'async def app(scope, receive, send):\n    await send({"type": "lifespan.startup.failed", "message": "no queue"})',
    ],
    ['"app" is a handler, not an app. Deploy it with --style lambda', 'def app(event, context): pass'],
    ['For main, use --style fission.', 'def main(): pass'],
    ['For its factory, end the entrypoint with ":create_app()".', 'def create_app(): pass'],
    ['If it makes one, end the entrypoint with ":make()".', 'def make(): pass', 'main:make'],
    ['"make()" returned NoneType', 'def make(): pass', 'main:make()'],
    ['must be literals', 'def make(a): pass', 'main:make(print(1))'],
  ])('a load fails with %j', async (cause, code, entrypoint) => {
    const { host, answer } = await loadPython({ 'main.py': code }, asApp(entrypoint));
    expect(answer).toMatchObject({ status: 500, body: expect.stringContaining(cause) });
    expect(await host.call()).toMatchObject({ status: 500, body: 'The function failed to load.' });
    expect((await host.stop()).exitCode).toBe(0);
  });

  test('a handler that uses Flask can answer as Lambda’s do', async () => {
    const code = 'import flask\ndef main():\n    return {"statusCode": 403, "body": "no"}';
    const host = await servePython(code, { packages: pythonPackages() });
    expect(await host.call()).toMatchObject({ status: 403, body: 'no' });
  });
});
