// The least that a proxy on Node.js's HTTP server and undici can do: no routes, limits, figures or added headers.
import { createServer } from 'node:http';
import { Pool } from 'undici';

const { UPSTREAM: address } = process.env;
const upstream = URL.canParse(address)
  ? new Pool(address)
  : new Pool('http://host', { connect: { socketPath: address } });
const server = createServer(({ method, url, headers }, response) =>
  upstream.dispatch(
    { method, path: url, headers },
    {
      onRequestStart() {},
      onResponseStart: (_exchange, status, answerHeaders) => response.writeHead(status, answerHeaders),
      onResponseData: (_exchange, chunk) => response.write(chunk),
      onResponseEnd: () => response.end(),
      onResponseError: () => response.destroy(),
    },
  ),
).listen(0, '127.0.0.1', () => console.error(`listening on ${server.address().port}`));
