const ASCII = String.fromCharCode(...new Uint8Array(128).keys());

/** By character code, 1 where the pattern matches that character. */
export function asciiTable(characters: RegExp): Uint8Array {
  const table = new Uint8Array(ASCII.length);
  for (const character of ASCII.match(new RegExp(characters, `${characters.flags}g`)) ?? [])
    table[character.charCodeAt(0)] = 1;
  return table;
}
