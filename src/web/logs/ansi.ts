import Anser from 'anser';

export interface Span {
  readonly text: string;
  /** Empty for plain text. */
  readonly className: string;
}

const controls = new RegExp(
  [
    // A colour code, which is the one kind that stays.
    String.raw`(\x1b\[[\d;]*m)`,
    // Moving the cursor, erasing and the like, also if the line ends in the middle of it.
    String.raw`\x1b\[[0-?]*[ -/]*[@-~]?`,
    // A window's title, a link's address and the like.
    String.raw`\x1b[\]PX^_][^\x07\x1b\n]*`,
    String.raw`\x1b[ -/]*[0-~]?`,
    String.raw`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]`,
  ].join('|'),
  'g',
);

const shownDecorations = new Set(['bold', 'italic', 'underline', 'strikethrough']);

/** A program's output as runs of text with classes. Its colours are kept, and other control sequences dropped. */
export function spansOf(output: string): Span[] {
  // A terminal would write over the line after a carriage return. Here nothing is to be hidden.
  const text = output.replace(controls, '$1').replace(/\r+/g, (returns, at: number, all: string) => {
    const next = all[at + returns.length];
    return at === 0 || all[at - 1] === '\n' || next === undefined || next === '\n' ? '' : '\n';
  });
  if (!text.includes('\x1b')) return [{ text, className: '' }];
  return Anser.ansiToJson(text, { remove_empty: true }).map(({ content, fg, bg, decorations }) => {
    const colour = fg && hueOf(fg) ? hueOf(fg) : (isMidGrey(fg) || decorations.includes('dim')) && 'grey';
    const names = [
      colour,
      bg && `on-${hueOf(bg) ?? 'grey'}`,
      ...decorations.filter((name) => shownDecorations.has(name)),
    ];
    return { text: content, className: names.flatMap((name) => (name ? `ansi-${name}` : [])).join(' ') };
  });
}

const channelsOf = (rgb: string): number[] => rgb.split(',').map(Number);

/** By which of red, green and blue are strong, as the bits of a terminal's colour numbers are. */
const hues = [undefined, 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan'];

/** The nearest of six colours, since an arbitrary one could not be read in both themes. Nothing for a grey. */
function hueOf(rgb: string): string | undefined {
  const channels = channelsOf(rgb);
  const [least, most] = [Math.min(...channels), Math.max(...channels)];
  if (most - least < 32) return undefined;
  return hues[
    channels.reduce((bits, value, index) => bits + (value > (least + most) / 2 ? 2 ** index : 0), 0)
  ];
}

/** Black and white are the plain colour of text in one theme or the other. */
const isMidGrey = (rgb: string | null): boolean =>
  rgb !== null && channelsOf(rgb).every((value) => value > 48 && value < 200);
