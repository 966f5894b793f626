// Takes in users' code: it receives uploads, vets a file or a zip before it is stored, lints it, and
// tells its style and entrypoint.
//
// Nothing here runs the code. Input that is past a limit is refused before it is unpacked or parsed, and
// nothing of refused code is left on disk.

import type { Basics } from '../lib/index.ts';
import type { Spool } from '../storage/spool.ts';
import type { CodeLimits } from './code-input.ts';
import { Linter } from './linter.ts';
import { Uploads } from './uploads.ts';

export interface CodeServices {
  readonly uploads: Uploads;
  readonly linter: Linter;
  readonly limits: CodeLimits;
}

export function createCode(basics: Basics, spool: Spool, limits: CodeLimits): CodeServices {
  return { uploads: new Uploads(basics, spool), linter: new Linter(basics, limits), limits };
}
