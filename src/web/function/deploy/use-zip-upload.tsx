import { type RefObject, useRef, useState } from 'react';
import { Refusal } from '../../data/errors.ts';
import { UnreadableFile, uploadZip } from '../../data/upload.ts';
import { useField } from '../../forms/field.tsx';

/** A form's field for a zip, and the step of its submission that sends the file and gives the upload's id. */
export function useZipUpload() {
  const input = useRef<HTMLInputElement>(null);
  const [progress, setProgress] = useState<number>();

  async function upload(signal: AbortSignal): Promise<string> {
    // Read only now, since a browser reports no change when the same path is chosen again.
    const chooser = input.current;
    const file = chooser?.files?.[0];
    if (!chooser || !file) throw new Error('Choose a zip.');
    setProgress(0);
    try {
      return await uploadZip(file, setProgress, signal);
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      chooser.value = '';
      throw new Refusal([{ code: 'INVALID', field: ['upload'], message: error.message }]);
    } finally {
      setProgress(undefined);
    }
  }

  return { field: <ZipField input={input} progress={progress} />, upload };
}

function ZipField({ input, progress }: { input: RefObject<HTMLInputElement | null>; progress?: number }) {
  const label = 'Zip file';
  const { attributes, notes } = useField({
    label,
    field: { name: 'upload', value: '', onChange() {} },
    hint: 'It is built first if it lists dependencies.',
  });
  return (
    <div className="field">
      <label htmlFor={attributes.id}>{label}</label>
      <input
        {...attributes}
        ref={input}
        type="file"
        accept=".zip,application/zip"
        required
        disabled={progress !== undefined}
      />
      {progress !== undefined && (
        <div className="upload-progress">
          <progress aria-label="Upload" value={progress} />
          <span className="muted">{Math.round(progress * 100)}%</span>
        </div>
      )}
      {notes}
    </div>
  );
}
