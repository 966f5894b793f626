import type { CodeInput } from '../../../code/code-input.ts';
import { ownerOfUploads } from '../../auth/caller.ts';
import type { Context } from '../context.ts';

export const zipHelp = {
  archiveBase64: 'A zip, in base64.',
  upload: 'The id that `POST /uploads` gave for a zip. It suits large ones, which it never holds in memory.',
};

/** Runs the work with the input's `upload`, if it has one, turned from an id into the archive. */
export function withUpload<Input extends { upload?: string }, T>(
  { caller, services, share }: Context,
  { upload: id, ...input }: Input,
  afterwards: 'keep' | 'consume',
  work: (input: Omit<Input, 'upload'> & Pick<CodeInput, 'upload' | 'pacer'>) => Promise<T>,
): Promise<T> {
  if (id === undefined) return work({ ...input, pacer: share.pacer });
  return services().uploads.use(ownerOfUploads(caller), id, afterwards, (upload) =>
    work({ ...input, upload }),
  );
}
