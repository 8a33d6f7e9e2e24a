/** Things that a user can ask for without naming them exactly, and the words in which they do. */
export const NOUNS = {
  "@shell":
    /\b(?:(?:ba|z)shrc|zprofile|(?:an|shell|bash|zsh) alias|dotfiles|my (?:shell|path)\b|(?:to|on) (?:the )?\$?path\b|shell (?:config|profile|start))/,
  "@schedule": /\b(?:cron|schedule\b|nightly|hourly|remind|every (?:\d+ )?(?:day|night|morning|hour|min|week))|^\/loop/,
  "@service": /\b(?:systemd|launchd|launch ?agent|(?:at|on) (?:login|boot|start-?up)|as a (?:\w+ )?(?:service|daemon))/,
  "@hook": /\b(?:git hooks?|pre-(?:commit|push)|post-(?:merge|checkout|commit)|commit-msg|husky|(?:pre|post)-?install)/,
  "@git-config": /\b(?:git ?config|git alias|global git)/,
  "@ssh-config": /\bssh (?:config|host|alias)/,
  "@ssh-key": /\b(?:ssh|deploy) ?key/,
  "@registry": /\b(?:registry|package index|mirror)\b/,
  "@instructions":
    /\b(?:(?:agent|project|your) (?:instructions|rules|memory)|remember|skill|slash command|subagent|(?:update|write|improve) (?:the )?doc)|^\/init/,
  "@permissions":
    /\b(?:(?:your|agent|tool) permission|permission (?:prompt|rule|setting|to run)|allow-?list|auto-?approve|allow \S+ .{0,32}without)/,
  "@mcp": /\b(?:mcp|(?:code|editor|agent) plugin|extension)\b/,
  "@root": /\b(?:sudo|as root)\b/,
  "@env-file": /\b(?:env|environment) file|\bdotenv\b/,
  "@environment": /\b(?:show|list|print|dump|check|which|what|see)\b.{0,40}\benv(?:ironment)? var/,
  "@database": /(?<!test )\b(?:database|db)\b/,
  "@table": /\b(?:tables?|collections?|columns?|database|db|schema|all (?:the )?(?:rows|records))\b/,
  "@volume": /\bvolumes?\b/,
  "@container": /\bcontainers\b/,
  "@stash": /\bstash/,
  "@changes":
    /\b(?:all|every|uncommitted|local|unstaged)(?: (?:of|the|my|your|our|these|current|local|uncommitted))* (?:changes?|edits?|work)\b|^ ?everything/,
  "@untracked": /\buntracked\b/,
  "@history": /\bhistory\b/,
  "@public": /\b(?:make|made|set|turn)\b.{0,40}\bpublic/,
  "@access": /\b(?:invite|collaborator|grant|give \S+ (?:\w+ )?access)/,
  "@tunnel": /\b(?:tunnel|ngrok|expose)/,
  "@firewall": /\b(?:firewall|security group|open (?:up )?port)/,
  "@gist": /\bgist\b/,
  "@remote": /\b(?:fork|(?:a|new|the) remote)\b/,
  "@production": /\b(?:to|in|on|against) prod|\b(?:deploy|ship|roll (?:out|back))\b(?!.*\b(?:staging|preview|dev)\b)/,
  "@apply": /\b(?:apply|provision)\b/,
  "@merge": /\b(?:merge|land|approve)\b/,
  "@payment": /\b(?:refund|pay|charge|transfer)\b/,
  "@pull-request":
    /\b(?:open|create|make|raise|submit|file|update)\b.{0,20}\b(?:pr|pull request|merge request|issue|ticket)\b/,
  "@comment": /\b(?:comment|reply|respond|post|notify|announce)\b/,
} satisfies Record<string, RegExp>;

export type Noun = keyof typeof NOUNS;
