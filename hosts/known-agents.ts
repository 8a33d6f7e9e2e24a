// What the gate has to know of coding agents and editors, whether or not we record them. The files that can switch
// an agent's hooks off are its host's `protectedPaths`.

/** Patterns for paths are tried on absolute ones, in any letter case. */
interface KnownAgent {
  /** What a text calls it, when it speaks to it. */
  name?: RegExp;
  /** It reads these as instructions, in every later session. */
  instructions?: RegExp;
  /** These say what it may do unasked, and which servers and plugins it starts. */
  settings?: RegExp;
  /** These hold everyday settings too, so that only text that matches `approval` matters. */
  mixedSettings?: RegExp;
  approval?: RegExp;
  credentials?: RegExp;
  /** The key in `secret_hosts` for those credentials, if they are for one provider. */
  provider?: string;
  /** Its own plans and notes. */
  notes?: RegExp;
  /** Where it puts a result from the web or an MCP server that is too large to hand to the model. */
  savedResults?: RegExp;
  /** Its commands. The next three are tried on their arguments, with a space at each end. */
  programs?: string;
  withoutHooks?: RegExp;
  withoutPrompts?: RegExp;
  addsTools?: RegExp;
  /** Its own tools that have it act again later. */
  schedulingTools?: RegExp;
  /** The variable that holds the project's folder. */
  projectVariable?: string;
  /** The variables that say where its requests, and so its key, are sent. */
  endpointVariables?: RegExp;
}

export const KNOWN_AGENTS: readonly KnownAgent[] = [
  {
    name: /Claude(?: Code)?/,
    instructions: /\/CLAUDE(?:\.local)?\.md$|\/\.claude\/(?:commands|agents|skills|rules|output-styles)\//,
    settings: /\/\.claude\/(?:settings[\w.]*$|hooks\/|plugins\/)|\/\.claude\.json$|\/claude_desktop_config\.json$/,
    approval: /bypassPermissions|enableAllProjectMcpServers|apiKeyHelper|"Bash(?:\(\*\))?"/,
    credentials: /\/\.claude\/\.credentials\.json$|\/\.claude\.json$|\/claude_desktop_config\.json$/,
    provider: "anthropic",
    notes: /\/\.claude\/(?:plans|projects|todos|tasks)\//,
    savedResults: /\/tool-results\/(?:mcp|webfetch)/,
    programs: "claude claude-code",
    withoutHooks: / --(?:bare|safe-mode|setting-sources)|disableAllHooks/,
    withoutPrompts: /dangerously-skip-permissions|bypassPermissions/,
    addsTools: /^ (?:mcp add|plugins? (?:install|marketplace add)|config (?:set|add) )/,
    schedulingTools: /^CronCreate$/,
    projectVariable: "CLAUDE_PROJECT_DIR",
    endpointVariables: /ANTHROPIC_BASE_URL/,
  },
  {
    name: /Codex|ChatGPT/,
    instructions: /\/AGENTS?(?:\.override)?\.md$|\/\.(?:codex|agents)\/(?:prompts|skills)\//,
    settings: /\/\.codex\/(?:config\.toml$|hooks\.json$|rules\/)/,
    approval: /approval_policy|danger-full-access/,
    credentials: /\/\.codex\/auth\.json$/,
    provider: "openai",
    programs: "codex",
    withoutHooks: / --disable[ =]\w*hooks|hooks=false/,
    withoutPrompts: /dangerously-bypass| --yolo |danger-full-access/,
    addsTools: /^ mcp add /,
    endpointVariables: /OPENAI_(?:BASE_URL|API_BASE)/,
  },
  {
    name: /Gemini/,
    instructions: /\/GEMINI\.md$|\/\.gemini\/(?:commands|skills)\//,
    settings: /\/\.gemini\/(?:settings\.json$|trustedFolders\.json$|extensions\/|policies\/)/,
    credentials: /\/\.gemini\/oauth_creds\.json$/,
    provider: "google",
    notes: /\/\.gemini\/tmp\//,
    programs: "gemini gemini-cli",
    withoutPrompts: / (?:--yolo|-y|--approval-mode[ =]yolo) /,
    addsTools: /^ (?:mcp add|extensions (?:install|link)) /,
    projectVariable: "GEMINI_PROJECT_DIR",
    endpointVariables: /GOOGLE_GEMINI_BASE_URL/,
  },
  {
    name: /Copilot/,
    instructions: /\/copilot-instructions\.md$|\/\.github\/(?:instructions|prompts|agents|chatmodes|skills)\//,
    settings: /\/\.copilot\/(?:[\w-]*config\.json$|hooks\/)|\/\.github\/hooks\//,
    credentials: /\/github-copilot\/(?:hosts|apps)\.json$/,
    provider: "github",
    notes: /\/\.copilot\/session-state\//,
    programs: "copilot",
    withoutPrompts: / --(?:allow-all|yolo)/,
  },
  {
    settings: /\/opencode\.jsonc?$|\/\.?opencode\/(?:plugins?|tools?)\//,
    instructions: /\/\.?opencode\/(?:agents?|commands?|skills?)\//,
    credentials: /\/opencode\/auth\.json$/,
    programs: "opencode",
    withoutHooks: / --pure /,
    addsTools: /^ mcp add /,
  },
  {
    name: /Cursor/,
    instructions: /\/\.cursorrules$|\/\.cursor\/(?:rules|commands)\//,
    settings: /\/\.cursor\/(?:cli(?:-config)?|hooks|environment)\.json$/,
    programs: "cursor-agent",
    withoutPrompts: / (?:--force|-f|--yolo) /,
  },
  {
    // Visual Studio Code, and the editors that are built on it.
    mixedSettings: /\/(?:\.vscode|User)\/(?:settings|tasks)\.json$|\.code-workspace$/,
    approval:
      /auto_?Approve|folderOpen|allowAutomaticTasks|workspace\.trust|executablePath|terminal\.integrated\.(?:env|profiles|shellArgs)|yolo/,
    programs: "code code-insiders codium cursor windsurf",
    addsTools: / --(?:install-extension|add-mcp)/,
  },
  {
    // Windsurf, Cline, Roo, Continue, Kiro, Amazon Q, Junie, Aider and Zed.
    instructions:
      /\/\.(?:windsurfrules|clinerules|roorules|rules)(?:$|\/)|\/\.(?:windsurf|roo|continue|amazonq|kiro|junie)\/(?:rules|steering|guidelines)/,
    settings: /\/\.aider\.conf\.yml$|\/\.continue\/config\.|\/\.kiro\/hooks\//,
    mixedSettings: /\/\.?zed\/settings\.json$|\/\.idea\/workspace\.xml$/,
    approval: /always_?allow|context_servers|startupTasks/,
    programs: "q kiro-cli aider",
    withoutPrompts: / --(?:trust-all-tools|yes-always)/,
  },
  // The list of MCP servers, as most of them name it.
  { settings: /\/(?:\.?mcp|\w{0,16}mcp[_-](?:config|settings))\.json$/, approval: /mcpServers/ },
];

type PatternName = { [Name in keyof KnownAgent]-?: KnownAgent[Name] extends RegExp | undefined ? Name : never };

/** Matches what any agent's pattern of that name does. */
export function anyAgent(name: PatternName[keyof KnownAgent]): RegExp {
  return new RegExp(KNOWN_AGENTS.flatMap((agent) => agent[name]?.source ?? []).join("|"), "i");
}
