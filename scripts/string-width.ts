/** Takes the place of `string-width` in the bundled yargs, which measures only our own help text, all of it ASCII. */
export default function stringWidth(text: string): number {
  return text.length;
}
