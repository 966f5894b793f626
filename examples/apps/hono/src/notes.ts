export interface Note {
  readonly id: number;
  readonly text: string;
}

const notes: Note[] = [];
const listeners = new Set<(note: Note) => void>();

export const findNote = (id: number): Note | undefined => notes[id - 1];

export function addNote(text: string): Note {
  const note = { id: notes.length + 1, text };
  notes.push(note);
  for (const listener of listeners) listener(note);
  return note;
}

/** Returns what ends the listening. */
export function onNote(listener: (note: Note) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
