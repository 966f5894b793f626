// Styles are data until the moment of writing, so that every string can be made harmless in one place.
import { printable } from '../../client/printable.ts';

export type Text = string | { readonly style: number; readonly text: Text } | readonly Text[];

const styled =
  (style: number) =>
  (text: Text): Text => ({ style, text });

export const bold = styled(1);
export const dim = styled(2);
export const red = styled(31);
export const green = styled(32);
export const yellow = styled(33);

export const csi = '\x1b[';

export function render(text: Text, colour: boolean): string {
  if (typeof text === 'string') return printable(text);
  if (!('style' in text)) return text.map((part) => render(part, colour)).join('');
  const inner = render(text.text, colour);
  return colour && inner ? `${csi}${text.style}m${inner}${csi}0m` : inner;
}

/** So that a value cannot pose as further rows or columns. */
export function oneLine(text: Text): Text {
  if (typeof text === 'string') return text.replace(/[\t\r\n]+/g, ' ');
  return 'style' in text ? { ...text, text: oneLine(text.text) } : text.map(oneLine);
}

export function widthOf(text: Text): number {
  return [...render(text, false)].length;
}
