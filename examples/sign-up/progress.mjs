// @ts-check
import { createClient } from 'graphql-ws';
import { watchNamespaces } from 'tenantry/client';
import WebSocket from 'ws';
import { apiUrl, authorization } from './tenantry.mjs';

const socket = createClient({
  url: apiUrl.replace('http', 'ws'),
  webSocketImpl: WebSocket,
  connectionParams: { authorization },
});

/** @typedef {Pick<import('tenantry/client').NamespaceRecord, 'name' | 'phase' | 'lastError'>} Basics */

/**
 * Writes a line for each change until the tenant is ACTIVE. It goes on across a restart of Tenantry.
 *
 * @param {string} name
 * @param {import('node:http').ServerResponse} response
 */
export function streamProgress(name, response) {
  response.writeHead(200, {
    'content-type': 'text/plain; charset=utf-8',
    'x-content-type-options': 'nosniff',
  });
  let lastLine = '';
  const watch = watchNamespaces(socket, {
    name,
    fields: 'lastError parts { message }',
    /** @param {ReadonlyMap<string, Basics & { parts: { message: string | null }[] }>} records */
    onChange(records) {
      const { phase = 'DISCOVERED', lastError, parts = [] } = records.get(name) ?? {};
      const detail = lastError ?? parts.find((part) => part.message)?.message;
      // A part that has recovered is reported just before the phase that follows from it.
      if (phase === 'FAILED' && !detail) return;
      const line = detail ? `${phase}: ${detail}\n` : `${phase}\n`;
      if (line !== lastLine) response.write(line);
      lastLine = line;
      if (phase !== 'ACTIVE' && phase !== 'REMOVED') return;
      watch.stop();
      response.end();
    },
    onError: (error) => response.destroy(error),
  });
  response.on('close', () => watch.stop());
}
