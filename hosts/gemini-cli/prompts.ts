/** The client adds the files that a prompt mentions, and what hooks said, to the prompt itself. */
export function typedPartOf(prompt: string): string {
  return prompt.split(/\n(?:--- Content from referenced files ---|<hook_context>)/, 1)[0]?.trimEnd() ?? "";
}
