import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import * as op from '../generated/operations.ts';
import { uniqueName } from '../support/backend.ts';
import { built, zipped } from '../support/builds.ts';
import { languageImageSettings, loadLanguageImage } from '../support/language-images.ts';
import { suiteNeeding } from '../support/needs.ts';
import {
  imagePython,
  pythonPackageNeeds,
  pythonWheels,
  servePythonIndex,
} from '../support/python-packages.ts';
import { sharedServer } from '../support/server.ts';

const server = sharedServer({ settings: languageImageSettings });

const app = `import contextlib, pathlib
from fastapi import FastAPI, Request, WebSocket

@contextlib.asynccontextmanager
async def lifespan(app):
    yield {"word": pathlib.Path("word.txt").read_text()}

app = FastAPI(lifespan=lifespan)

@app.put("/items/{name}")
def item(name: str, fields: dict, request: Request):
    print("put", name)
    return {"word": request.state.word, "link": str(request.url_for("item", name="other")), **fields}

@app.websocket("/socket")
async def socket(websocket: WebSocket):
    await websocket.accept()
    await websocket.send_text((await websocket.receive_text()).upper())
    await websocket.close()
`;

suiteNeeding('a Python app on pods', pythonPackageNeeds(imagePython), () => {
  test('FastAPI is built with its server, and owns its paths', { timeout: 300_000 }, async () => {
    const [namespace, name, host] = [uniqueName('python'), 'shop', process.env.NODE_IP];
    const index = await servePythonIndex({ folder: pythonWheels(imagePython), host });
    onTestFinished(index.close);
    await Promise.all([loadLanguageImage('python'), server.admin.onboard(namespace)]);
    const code = zipped({
      'main.py': app,
      'word.txt': 'started',
      'requirements.txt': `--index-url ${index.url}\n--trusted-host ${host}\nfastapi`,
    });
    await server.admin.deploy({ namespace, name, language: 'PYTHON', style: 'APP', ...code });
    expect(await built(server.admin, namespace, name)).toMatchObject({
      status: 'READY',
      statusMessage: null,
    });

    const url = `${server.routerUrl}/${namespace}/${name}`;
    const headers = { 'content-type': 'application/json', 'x-request-id': 'on-a-pod' };
    const response = await fetch(`${url}/items/7`, { method: 'PUT', headers, body: '{"a": 1}' });
    const { statusMessage } = await server.admin.fn(namespace, name);
    expect(await response.json(), statusMessage).toEqual({
      word: 'started',
      link: `${url}/items/other`,
      a: 1,
    });

    const socket = new WebSocket(`${url.replace('http', 'ws')}/socket`);
    await once(socket, 'open');
    socket.send('hello');
    expect(String((await once(socket, 'message'))[0])).toBe('HELLO');

    const ofCall = { namespace, name, requestId: 'on-a-pod' };
    await expect
      .poll(async () => (await server.admin.send(op.LogsDocument, ofCall)).logs)
      .toMatchObject([{ text: 'put 7' }]);
  });
});
