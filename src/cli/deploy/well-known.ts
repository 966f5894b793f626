// What a folder's files are known to be, whatever its ignore files say.
import { dataFiles } from '../../storage/data-files.ts';

export type Unwanted = 'credentials' | 'virtual environment' | 'data directory' | 'manifest' | 'clutter';

/** Certificates and keys of other names are not here, because programs ship those on purpose. */
const credentials = anyOf([
  /\.env(rc)?(\.[^/]*)?|[^/]+\.env|\.direnv|\.dev\.vars/,
  /\.npmrc|\.yarnrc(\.yml)?|\.pypirc|\.composer|\.gem\/credentials|\.bundle\/config|\.cargo\/credentials(\.toml)?/,
  /[._]netrc|\.git-credentials|\.config\/(gh|gcloud|composer|git)/,
  /\.ssh|id_(rsa|dsa|ecdsa|ed25519)(_sk)?|\.gnupg/,
  /\.aws|\.azure|\.oci|\.boto|\.s3cfg|application_default_credentials\.json/,
  /\.docker|\.dockercfg|\.kube|\.vault-token|\.terraformrc|\.terraform(\.d)?|[^/]*\.tfstate(\.backup)?/,
  /\.pgpass|\.my\.cnf|\.mylogin\.cnf|\.(bash|zsh|psql|mysql|python|node_repl)_history/,
]);

/** History, caches and editors' scratch files. */
const clutter = anyOf([
  /\.(git|hg|svn|DS_Store)|__pycache__|\.(pytest|mypy|ruff)_cache|\.[tn]ox/,
  /\.(turbo|parcel-cache|eslintcache|serverless|aws-sam|wrangler|vercel)|node_modules\/\.cache|\.yarn\/install-state\.gz/,
  // With this and without its output, tsc would think that it has nothing to do.
  /[^/]*\.tsbuildinfo/,
  /\.#[^/]*|\.[^/]*\.sw[a-p]|[^/]*~/,
]);

/** What `apply` reads, and its schema. If they were sent, a changed schedule would make a new revision. */
export const manifestNames = anyOf([/([^/]*\.)?tenantry([.-][^/]*)?\.ya?ml|tenantry(\.schema)?\.json/]);

/** What `apply` looks for when no file is named, in this order. */
export const defaultManifests = ['tenantry.yaml', 'tenantry.yml', 'tenantry.json'];

function anyOf(endings: RegExp[]): RegExp {
  return new RegExp(`(^|/)(${endings.map(({ source }) => source).join('|')})/?$`);
}

export function unwantedByName(path: string, siblings: readonly string[]): Unwanted | undefined {
  // Anywhere else, a file of this name is as likely to hold the words of a login page.
  const isComposerAuth = /(^|\/)auth\.json$/.test(path) && siblings.includes('composer.json');
  if (isComposerAuth || credentials.test(path)) return 'credentials';
  if (/(^|\/)\.venv\/?$/.test(path)) return 'virtual environment';
  if (manifestNames.test(path)) return 'manifest';
  return clutter.test(path) ? 'clutter' : undefined;
}

export const isPackageSettings = (path: string): boolean => /^\.(npmrc|yarnrc(\.yml)?)$/.test(path);

/** Whether such a file is plainly settings, and has at most the name of a variable where a credential would be. */
export function holdsOnlySettings(text: string): boolean {
  const lines = text
    .split(/\r?\n/)
    .filter((line) => !/^[^\s#;]*\s*[\w-]+ ?[=:] ?["']?\$\{\w+(\?|:?-)?\}["']?\s*$/.test(line));
  const isSetting = (line: string): boolean => /^\s*($|[#;-]|\S+?( ?[=:]| \S))/.test(line);
  const mayBeSecret =
    /auth(?!\b)|_auth|token|passw|secret|\b(key|otp)\b|:\/\/[^/\s]*@|(?=[\w-]*\d)[\w-]{20}|\0/i;
  return lines.every((line) => isSetting(line) && !mayBeSecret.test(line));
}

/** It holds the admin token and every tenant's data, and may lie in the folder that is deployed. */
export function isDataDirectory(names: readonly string[]): boolean {
  return (
    names.includes('lock') &&
    [dataFiles.adminToken, dataFiles.address, dataFiles.database].some((name) => names.includes(name))
  );
}

export function isVirtualEnvironment(names: readonly string[]): boolean {
  return names.includes('pyvenv.cfg') || names.includes('conda-meta');
}

/** Whether a package manager wrote this folder. */
export function isInstalled(folder: string, names: readonly string[]): boolean {
  if (/(^|\/)(node_modules|vendor\/bundle)\/$/.test(folder)) return true;
  return /(^|\/)vendor\/$/.test(folder) && (names.includes('autoload.php') || names.includes('modules.txt'));
}

/** Whether it tells the server's build what to install. Such files are often generated, and so ignored. */
export function isBuildInput(path: string): boolean {
  return /^(package(-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(lock|workspace)\.yaml|requirements\.txt|pyproject\.toml|uv\.lock|composer\.(json|lock)|Gemfile(\.lock)?|go\.(mod|sum))$/.test(
    path,
  );
}
