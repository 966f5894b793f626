import { mutate } from '../data/requests.ts';
import {
  DeleteConfigMapDocument,
  DeleteSecretDocument,
  type DeleteSecretInput,
  type Language,
  SetConfigMapDocument,
  SetSecretDocument,
  type SetSecretInput,
} from '../generated/operations.ts';

/** What tells secrets from config maps, which are otherwise handled alike. */
export interface ConfigurationKind {
  readonly noun: string;
  /** The variable that names the folder in which a function finds them. */
  readonly folder: string;
  /** That folder in a pod, for an image that is not told it. */
  readonly kubernetesFolder: string;
  /** Its values cannot be read back. */
  readonly hidden: boolean;
  set(input: SetSecretInput): Promise<unknown>;
  delete(input: DeleteSecretInput): Promise<unknown>;
}

export const secretKind: ConfigurationKind = {
  noun: 'secret',
  folder: 'TENANTRY_SECRETS_DIR',
  kubernetesFolder: '/secrets',
  hidden: true,
  set: (input) => mutate(SetSecretDocument, input),
  delete: (input) => mutate(DeleteSecretDocument, input),
};

export const configMapKind: ConfigurationKind = {
  noun: 'config map',
  folder: 'TENANTRY_CONFIGS_DIR',
  kubernetesFolder: '/configs',
  hidden: false,
  set: (input) => mutate(SetConfigMapDocument, input),
  delete: (input) => mutate(DeleteConfigMapDocument, input),
};

/** An expression that reads the file at `path` below the folder that a variable names. */
export const readingCode: Record<Language, (variable: string, path: string) => string> = {
  NODEJS: (variable, path) => `fs.readFileSync(process.env.${variable} + '${path}', 'utf8')`,
  PYTHON: (variable, path) => `open(os.environ["${variable}"] + "${path}").read()`,
  RUBY: (variable, path) => `File.read(ENV['${variable}'] + '${path}')`,
  PHP: (variable, path) => `file_get_contents(getenv('${variable}') . '${path}')`,
  GO: (variable, path) => `os.ReadFile(os.Getenv("${variable}") + "${path}")`,
};
