// What `serve --demo` starts with. A function is left out where its language is not installed.
import type {
  CreateFunctionInput,
  CreateTimeTriggerInput,
  Language,
  SetConfigMapInput,
  SetSecretInput,
} from '../api/generated/operations.ts';

export interface DemoFunction extends CreateFunctionInput {
  readonly language: Language;
  /** Keeps calls, logs and figures coming. */
  readonly schedule?: Pick<CreateTimeTriggerInput, 'name' | 'cron' | 'subpath'>;
}

export interface DemoTenant {
  readonly name: string;
  readonly secrets?: readonly SetSecretInput[];
  readonly configMaps?: readonly SetConfigMapInput[];
  readonly functions: readonly DemoFunction[];
  readonly suspended?: true;
}

const hello = `export default ({ request }) => {
  const name = request.query.name ?? 'world';
  console.log('greeting', name);
  return { status: 200, body: { hello: name } };
};
`;

const quote = `import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';

const { TENANTRY_CONFIGS_DIR, TENANTRY_SECRETS_DIR, CURRENCY } = process.env;
const prices = JSON.parse(readFileSync(\`\${TENANTRY_CONFIGS_DIR}/acme/shop/prices\`, 'utf8'));
const key = readFileSync(\`\${TENANTRY_SECRETS_DIR}/acme/signing/key\`);

export default ({ request }) => {
  const item = request.get('x-fission-params-item');
  if (!Object.hasOwn(prices, item)) return { status: 404, body: { items: Object.keys(prices) } };
  const price = \`\${prices[item]} \${CURRENCY}\`;
  const signature = createHmac('sha256', key).update(\`\${item} \${price}\`).digest('hex');
  return { status: 200, body: { item, price, signature } };
};
`;

const inventory = `import { setTimeout as sleep } from 'node:timers/promises';

let runs = 0;

// Every fifth run fails, so that there are errors to look at.
export default async () => {
  await sleep(20 + Math.random() * 150);
  if (++runs % 5 === 0) throw new Error('The warehouse did not answer.');
  console.log(\`run \${runs}: stock is in step\`);
  return { status: 200, body: { runs } };
};
`;

const wordCount = `from collections import Counter


def main(event):
    words = event["query"].get("text", "to be or not to be").lower().split()
    print(f"counted {len(words)} words")
    return dict(Counter(words))
`;

const dice = `def handler
  "You rolled #{rand(1..6)}.\\n"
end
`;

const clock = `<?php

echo 'It is ', gmdate('H:i:s'), " UTC.\\n";
`;

export const demoTenants: readonly DemoTenant[] = [
  {
    name: 'acme',
    secrets: [{ name: 'signing', entries: [{ key: 'key', value: 'only for the demo' }] }],
    configMaps: [{ name: 'shop', entries: [{ key: 'prices', value: '{"anvil": 120, "rocket": 950}' }] }],
    functions: [
      {
        name: 'hello',
        language: 'NODEJS',
        code: hello,
        public: true,
        schedule: { name: 'visitor', cron: '@every 3s', subpath: '/?name=visitor' },
      },
      {
        name: 'quote',
        language: 'NODEJS',
        code: quote,
        public: true,
        route: '/quote/{item}',
        variables: [{ name: 'CURRENCY', value: 'EUR' }],
        secrets: ['signing'],
        configMaps: ['shop'],
      },
    ],
  },
  {
    name: 'globex',
    functions: [
      {
        name: 'inventory',
        language: 'NODEJS',
        code: inventory,
        schedule: { name: 'sync', cron: '@every 2s' },
      },
      { name: 'word-count', language: 'PYTHON', code: wordCount, public: true },
      { name: 'dice', language: 'RUBY', code: dice, public: true },
      { name: 'clock', language: 'PHP', code: clock, public: true },
    ],
  },
  {
    name: 'initech',
    functions: [{ name: 'hello', language: 'NODEJS', code: hello, public: true }],
    suspended: true,
  },
];
