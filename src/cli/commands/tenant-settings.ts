// The options that `tenant onboard` and `tenant update` share.
import type { Command } from '@commander-js/extra-typings';
import { isRecord, parseJson } from '../../lib/json.ts';
import type { TenantInput } from '../api/generated/operations.ts';
import { limitOption, quotaOption } from './terms-options.ts';
import { expected, type Parse, pair, repeated, someText } from './values.ts';

const jsonObject: Parse<Record<string, unknown>> = (text) => {
  const value = parseJson(text);
  return isRecord(value) ? value : expected('a JSON object, such as {"customerId":"cus_42"}');
};

/** For a command with no options yet. Were it generic, its declaration would double in size with each option. */
export function withSettingOptions(command: Command) {
  return command
    .option('--display-name <text>', 'What people call it')
    .option('--label <key=value>', 'A label for its namespace. Repeatable', repeated(pair('=')))
    .option('--metadata <json>', 'An object that only admins see. It replaces the last one', jsonObject)
    .option('--plan <name>', 'The plan to put it on', someText)
    .addOption(quotaOption)
    .addOption(limitOption);
}

type Settings = Omit<TenantInput, 'name' | 'owner' | 'expect'>;

interface SettingOptions extends Pick<Settings, 'displayName' | 'metadata' | 'quota'> {
  readonly label?: ReadonlyArray<[key: string, value: string]>;
  /** False after `--no-plan`. */
  readonly plan?: string | false;
  readonly limit?: Settings['limits'];
}

export function settingsIn({ displayName, label, metadata, plan, quota, limit }: SettingOptions): Settings {
  return {
    displayName,
    labels: label?.map(([key, value]) => ({ key, value })),
    metadata,
    plan: plan === false ? '' : plan,
    quota,
    limits: limit,
  };
}
