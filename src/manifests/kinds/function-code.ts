// Whether a function has the code, or the image, that a manifest gives it. What counts is the revision that was last
// deployed or rolled back to, whether or not that serves yet.
import { packageMarks, type Revision } from '../../cluster/annotations.ts';
import type { FissionFunction, Package } from '../../cluster/fission.ts';
import { rolloutOf } from '../../cluster/revisions.ts';
import { hashesIn } from '../../code/content-hash.ts';
import { imageIn, podSpecAfter } from '../../functions/container-image.ts';
import { isImage, type NewFunction } from '../../functions/function-input.ts';
import { hasContentHash } from '../../functions/revisions/package-writer.ts';
import { packageOf, type RevisionState, wantedRevision } from '../../functions/revisions/revisions.ts';
import { defaultEntrypointOf } from '../../workloads/language-styles.ts';
import type { Language } from '../../workloads/languages.ts';
import { styleOf } from '../../workloads/styles.ts';
import { changesBetween } from '../changes.ts';
import type { FieldChange } from '../steps.ts';
import type { TenantComparison } from '../tenant-comparison.ts';

export interface CodeComparison {
  /** Empty unless it must be deployed. */
  readonly changes: readonly FieldChange[];
  readonly pkg: Package | undefined;
  readonly state: RevisionState | undefined;
}

export interface WantedCode {
  readonly input: NewFunction;
  readonly digest: string | undefined;
  readonly language: Language | undefined;
}

const inferred = '(told from its code)';

export function compareCode(
  { deps, live }: TenantComparison,
  fn: FissionFunction,
  wanted: WantedCode,
): CodeComparison {
  const revision = wantedRevision(deps.caches, fn);
  const field = isImage(wanted.input) ? 'image' : 'code';
  const redeploy = (from?: string): FieldChange => ({
    field,
    from,
    to: wanted.input.image ?? "the manifest's",
  });
  if (!revision || !live) return { changes: [redeploy()], pkg: undefined, state: undefined };

  const { number } = revision;
  const pkg = packageOf(deps.caches, fn, revision);
  const state = deps.views.functions.of(live, fn).revisions.find((each) => each.number === number)?.state;
  const changes = pkg
    ? choiceChanges(revision, pkg, wanted)
    : changesBetween(revision.image, imageIn(podSpecAfter(fn.metadata.name, undefined, wanted.input)));
  const hasFailed = state === 'FAILED' || rolloutOf(fn)?.error !== undefined;
  if (pkg && !hashesIn(wanted.digest ?? '').some((hash) => hasContentHash(pkg, hash)))
    changes.unshift(redeploy(`revision ${number}`));
  else if (hasFailed && changes.length === 0) changes.push(redeploy(`revision ${number}, which has failed`));
  return { changes, pkg, state };
}

/** A style or an entrypoint that was given once, and no longer is, must be told from the code again. */
function choiceChanges(revision: Revision, pkg: Package, { input, language }: WantedCode): FieldChange[] {
  const style = styleOf(pkg);
  const now = {
    style: style.toUpperCase(),
    entrypoint: revision.entrypoint || (language && defaultEntrypointOf(language, style)),
    buildSecret: packageMarks.read(pkg, 'buildSecret'),
  };
  const leftOut = (field: 'style' | 'entrypoint') =>
    revision.chosen?.includes(field) ? inferred : now[field];
  return changesBetween(now, {
    style: input.style?.toUpperCase() ?? leftOut('style'),
    entrypoint: input.entrypoint ?? leftOut('entrypoint'),
    buildSecret: input.buildSecret || undefined,
  });
}
