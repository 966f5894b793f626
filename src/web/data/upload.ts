import { unreachable } from './errors.ts';
import { authorizationHeader, failure } from './requests.ts';

/** Sends a zip and resolves to its upload's id. `fetch` cannot report how much it has sent. */
export function uploadZip(file: File, onProgress: (fraction: number) => void): Promise<string> {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open('POST', '/uploads');
    xhr.responseType = 'json';
    xhr.setRequestHeader('authorization', authorizationHeader());
    xhr.setRequestHeader('content-type', 'application/zip');
    xhr.upload.onprogress = ({ loaded, total }) => onProgress(total > 0 ? loaded / total : 0);
    xhr.onerror = () => reject(unreachable());
    xhr.onload = () => {
      const answer: { upload?: string; error?: string } = xhr.response ?? {};
      if (answer.upload) return resolve(answer.upload);
      const message = answer.error ?? `The upload failed with status ${xhr.status}.`;
      reject(failure([{ message, extensions: { code: xhr.status === 401 && 'UNAUTHENTICATED' } }]));
    };
    xhr.send(file);
  });
}
