import { existsSync, readFileSync } from 'node:fs';

/** Greets the caller: GET ?name=Ada answers {"message":"Hello, Ada!","hasApiKey":false}. */
export default async function handler({ request }) {
  const name = request.query.name ?? 'world';
  const apiKey = readSecret(request, 'my-function', 'api-key');
  return {
    status: 200,
    body: { message: `${process.env.GREETING ?? 'Hello'}, ${name}!`, hasApiKey: Boolean(apiKey) },
  };
}

/** Each key of a secret is a file, once tenantry.yaml gives the function that secret. */
function readSecret(request, secret, key) {
  const tenant = request.get('X-Fission-Function-Namespace');
  const path = `${process.env.TENANTRY_SECRETS_DIR}/${tenant}/${secret}/${key}`;
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}
