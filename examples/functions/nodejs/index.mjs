export default ({ request }) => ({ status: 200, body: { hello: request.query.name ?? 'world' } });
