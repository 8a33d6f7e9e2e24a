// A crash, or two writers at once, can leave NUL bytes, a torn record or several records on one line.

function isEscaped(text: string, quote: number): boolean {
  let before = quote - 1;
  while (text[before] === "\\") before -= 1;
  return (quote - before) % 2 === 0;
}

/** Where the object that has a brace at `from` has its other one, going forwards or backwards. -1 if nowhere. */
function otherBrace(text: string, from: number, step: 1 | -1): number {
  const [opening, closing] = step === 1 ? "{}" : "}{";
  if (text[from] !== opening) return -1;
  for (let [at, depth, isInString] = [from, 0, false]; at >= 0 && at < text.length; at += step) {
    if (text[at] === '"' && !isEscaped(text, at)) isInString = !isInString;
    else if (!isInString && text[at] === opening) depth += 1;
    else if (!isInString && text[at] === closing && --depth === 0) return at;
  }
  return -1;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function recordsAtEnds(part: string): string[] {
  const [first, last]: [string[], string[]] = [[], []];
  let rest = part.trim();
  for (let end = otherBrace(rest, 0, 1); end >= 0 && isJson(rest.slice(0, end + 1)); end = otherBrace(rest, 0, 1)) {
    first.push(rest.slice(0, end + 1));
    rest = rest.slice(end + 1).trimStart();
  }
  for (
    let at = otherBrace(rest, rest.length - 1, -1);
    at >= 0 && isJson(rest.slice(at));
    at = otherBrace(rest, rest.length - 1, -1)
  ) {
    last.push(rest.slice(at));
    rest = rest.slice(0, at).trimEnd();
  }
  return [...first, ...(rest === "" ? [] : [rest]), ...last.reverse()];
}

/** The whole records of a line that is not JSON, in their order, and between them what is left. */
export function partsOf(line: string): string[] {
  return line.split(/\0+/).flatMap(recordsAtEnds);
}
