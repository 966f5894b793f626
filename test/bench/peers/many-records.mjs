// The built server, given RECORDS tenants in the way that a new leader takes records over from the history.
// Onboarding 100,000 would take several minutes, so they are copies of one real tenant, with no namespaces.
import { createLogger, readConfig, startApp } from '../../../dist/index.js';

const count = Number(process.env.RECORDS);

const app = await startApp(readConfig(process.env), { log: await createLogger('warn') });
await app.readiness.whenStarted;
const { records } = app.controlPlane.services.manager;
const model = JSON.stringify(await records.waitFor('model', ({ phase }) => phase === 'ACTIVE', 60_000));

let seed = 1;
function below(bound) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % bound;
}
const anyOf = (choices) => choices[below(choices.length)];
const syllables = 'ba ce di fo gu ha jo ki lu me no pa ri so tu ve wa zi mar ton lex ber'.split(' ');
const word = () => anyOf(syllables) + anyOf(syllables) + anyOf(syllables);
const capital = (text) => text[0].toUpperCase() + text.slice(1);

for (let index = 0; index < count; index++) {
  // The rare ones are 50 at any size, so that both sides of a comparison have a full page.
  const isRare = index % (count / 50) === 7;
  const [first, second] = [word(), isRare ? 'Bücherstube' : capital(word())];
  const region = isRare ? 'eu' : anyOf(['eu', 'us', 'ap', 'sa']);
  const labels = {
    region,
    customer: String(1_000_000 + index),
    seats: String(1 + below(200)),
    channel: isRare || (region !== 'eu' && below(2)) ? 'partner' : 'direct',
    ...(below(10) < 3 && { trial: '' }),
    ...(isRare && { programme: 'beta' }),
    ...(index >= count * 0.9 && { cohort: 'latest' }),
  };
  const traits = {
    name: `${first}-${index.toString(36)}`,
    uid: `uid-${index}`,
    displayName: `${capital(first)} ${second} ${anyOf(['GmbH', 'Inc.', 'Ltd', 'S.A.'])}`,
    labels,
    plan: anyOf(['free', 'free', 'free', 'pro', 'team']),
    suspended: below(100) < 15,
    createdAt: 1_700_000_000_000 + index * 60_000,
    updatedAt: 1_800_000_000_000 + below(1e9),
  };
  records.resume({ ...JSON.parse(model), ...JSON.parse(JSON.stringify(traits)) });
}
console.error(JSON.stringify({ msg: 'ready', api: app.urls.api }));
