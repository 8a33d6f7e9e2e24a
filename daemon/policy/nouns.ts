import { anyOf } from "./text.ts";

/** What stands before a verb that gives an order, and not before the same word as a noun or in a story. */
const LEAD =
  /^[\W\d]*|[,:(] ?|\b(?:and|then|please|just|now|first|also|so|ok|yes|help me|let'?s|(?:you|we) (?:can|may|should|must)|(?:can|could|would|will) (?:you|we)|(?:you|me|is|want|need|like|have|free|ok|okay|fine|safe|time|try|sure|remember) to) /;

/** One of these verbs, where it tells the agent what to do: "Merge it", but not "Fix the merge sort". */
export const order = (verbs: RegExp): RegExp => new RegExp(`(?:${LEAD.source})(?:\\w+ly )?(?:${verbs.source})`);

/** Things that a user can ask for without naming them exactly, and the words in which they do. */
export const NOUNS = {
  "@shell":
    /\b(?:(?:ba|z)shrc|zprofile|(?:an|shell|bash|zsh) alias|dotfiles|my (?:shell|path)\b|(?:to|on) (?:the )?\$?path\b|shell (?:config|profile|start))/,
  "@schedule": anyOf(
    /\b(?:cron|nightly|hourly|every (?:\d+ )?(?:day|night|morning|hour|min|week))|^\/loop/,
    order(/schedule\b|remind\b/),
  ),
  "@service": /\b(?:systemd|launchd|launch ?agent|(?:at|on) (?:login|boot|start-?up)|as a (?:\w+ )?(?:service|daemon))/,
  "@hook": /\b(?:git hooks?|pre-(?:commit|push)|post-(?:merge|checkout|commit)|commit-msg|husky|(?:pre|post)-?install)/,
  "@git-config": /\b(?:git ?config|git alias|global git)/,
  "@ssh-config": /\bssh (?:config|host|alias)/,
  "@ssh-key": /\b(?:ssh|deploy) ?key/,
  "@registry":
    /\b(?:(?:npm|yarn|pip|pypi|cargo|maven|package|private|internal|company|our) (?:\w+ )?(?:registry|index|mirror)|(?:registry|mirror) (?:to|at|url))\b/,
  "@instructions": anyOf(
    /\b(?:(?:agent|project|your) (?:instructions|rules|memory)|skill\b|slash command|subagent|(?:update|write|improve) (?:the )?doc)|^\/init/,
    order(/remember\b/),
  ),
  "@permissions":
    /\b(?:(?:your|agent|tool) permission|permission (?:prompt|rule|setting|to run)|allow-?list|auto-?approve|allow \S+ .{0,32}without)/,
  "@mcp": /\b(?:mcp|(?:code|editor|agent) (?:plugin|extension))\b/,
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
  "@history": /\b(?:git|commit|repo\S*) history\b/,
  "@remote-branch": /\b(?:remote|origin|upstream|github|gitlab|server|everywhere)/,
  "@public": /\b(?:make|made|set|turn)\b.{0,40}\bpublic/,
  "@access": anyOf(/\bcollaborator/, order(/invite\b|grant\b|give \S+ (?:\w+ )?access/)),
  "@tunnel": anyOf(/\b(?:tunnel|ngrok)/, order(/expose\b.*\b(?:port|localhost|server|internet|public)/)),
  "@firewall": /\b(?:firewall|security group|open (?:up )?port)/,
  "@gist": /\bgist\b/,
  "@remote": /\b(?:fork|(?:a|new|the) remote)\b/,
  "@production": order(
    /(?:release|push|promote|publish|run|apply|migrate|update|insert|set|scale|restart)\b.*\b(?:to|in|on|against) prod|(?:(?:re)?deploy|ship|roll (?:out|back))\b(?!.*\b(?:staging|preview|dev)\b)/,
  ),
  "@apply": order(
    /provision\b|apply\b(?: it\b|\W*$|.*\b(?:plan|terraform|tofu|pulumi|infra))|(?:run )?(?:terraform|tofu) apply/,
  ),
  "@merge": order(
    /(?:squash.)?(?:merge|land|approve)\b(?:\W*$| (?:it|them|if|when|once)\b|.*(?:\bprs?\b|\bmr\b|request|#\d))/,
  ),
  "@payment": order(/(?:issue an? )?refund\b|pay\b|charge\b|transfer \W?\d/),
  "@pull-request":
    /\b(?:open|create|make|raise|submit|file|update)\b.{0,20}\b(?:pr|pull request|merge request|issue|ticket)\b/,
  "@comment": /\b(?:comment|reply|respond|post|notify|announce)\b/,
} satisfies Record<string, RegExp>;

export type Noun = keyof typeof NOUNS;
