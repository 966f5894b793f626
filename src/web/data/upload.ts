import { NoAnswer } from './errors.ts';
import { authorizationHeader, failure } from './requests.ts';

export class UnreadableFile extends Error {}

/** Sends a zip and resolves to its upload's id. `fetch` cannot report how much it has sent. */
export function uploadZip(
  file: File,
  onProgress: (fraction: number) => void,
  signal: AbortSignal,
): Promise<string> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const xhr = new XMLHttpRequest();
    signal.addEventListener('abort', () => xhr.abort());
    xhr.open('POST', '/uploads');
    xhr.responseType = 'json';
    xhr.setRequestHeader('authorization', authorizationHeader());
    xhr.setRequestHeader('content-type', 'application/zip');
    xhr.upload.onprogress = ({ loaded, total }) => onProgress(total > 0 ? loaded / total : 0);
    xhr.onabort = () => reject(signal.reason);
    xhr.onerror = () => causeOfFailure(file).then(reject);
    xhr.onload = () => {
      const answer: { upload?: string; error?: string } = xhr.response ?? {};
      if (answer.upload) return resolve(answer.upload);
      const message = answer.error ?? `The upload failed with status ${xhr.status}.`;
      reject(failure([{ message, extensions: { code: xhr.status === 401 && 'UNAUTHENTICATED' } }]));
    };
    xhr.send(file);
  });
}

/** A browser refuses to read a file that has changed since it was chosen, and reports that as a network error. */
function causeOfFailure(file: File): Promise<Error> {
  return file
    .slice(0, 1)
    .arrayBuffer()
    .then(
      () => new NoAnswer('The upload was cut off. Nothing was deployed.'),
      () => new UnreadableFile(`${file.name} has changed or moved since you chose it. Choose it again.`),
    );
}
