import { useState } from 'react';
import { uploadZip } from '../data/upload.ts';
import { TextField } from '../ui/form.tsx';

/** A form's field for a zip, and the step of its submission that sends the file and gives the upload's id. */
export function useZipUpload() {
  const [file, setFile] = useState<File>();
  const [progress, setProgress] = useState<number>();

  async function upload(): Promise<string> {
    if (!file) throw new Error('Choose a zip.');
    setProgress(0);
    return uploadZip(file, setProgress, new AbortController().signal).finally(() => setProgress(undefined));
  }

  const field = (
    <>
      <TextField
        label="Zip file"
        name="upload"
        type="file"
        accept=".zip,application/zip"
        required
        hint="It is built first if it lists dependencies."
        onChange={(event) => setFile(event.target.files?.[0])}
      />
      {progress !== undefined && (
        <div className="upload-progress">
          <progress aria-label="Upload" value={progress} />
          <span className="muted">{Math.round(progress * 100)}%</span>
        </div>
      )}
    </>
  );
  return { field, upload };
}
