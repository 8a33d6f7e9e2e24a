import type { Place } from "./places.ts";
import { looksRandom } from "./randomness.ts";

/** Secrets in URLs and connection strings. */
export const ADDRESS_PLACES: readonly Place[] = [
  // A password may hold a raw `@`, `/` or `#`. Digits before a slash are a port.
  {
    anchors: ["://"],
    pattern:
      /:\/\/[^\s:/"'\\<>[?#]*:(?!\d{1,5}[/?#,;)]|\$\{?\w{1,40}\}?\/|\/\/)([^\s"'\\/]{0,3072}[^\s"'\\/]|[^\s"'\\@]{1,128})(@)(?=[\w[$/{%<]|$)/y,
    kind: "password",
    beforeAt: true,
  },
  {
    anchors: ["://"],
    pattern: /:\/\/([\w-]{20,256}|(?=\w*[A-Z])\w{12,19})((?::(?:x-oauth-basic)?)?@)/y,
    beforeAt: true,
    kind: "token",
    accepts: looksRandom,
  },
  { anchors: ["@tcp(", "@unix("], pattern: /(?<=\w:([^\s:"'\\]{1,128}))(@)/y, kind: "password" },
  {
    anchors: ["oracle:thin:", "sqlplus ", "sqlldr ", "expdp ", "impdp "],
    pattern: /\w{5,7}(?::thin:| (?:-\w )?)\w{1,64}\/([^\s"'\\@]{1,128})/y,
    kind: "password",
  },
  {
    anchors: ["?code=", "&code=", "?session=", "&session=", "?appid=", "&appid="],
    pattern: /[?&]\w{4,7}=([\w%./~-]{20,2048})/y,
    kind: "token",
    confidence: "possible",
  },
  // A key that is part of an address: right after the API's version, or at the end of a webhook or an RPC endpoint.
  {
    anchors: Array.from("123456", (version) => `/v${version}/`),
    pattern: /\/v\d\/([\w-]{16}[\w-]{0,112})(?=[\s"'`\\?),;/]|$)(?<![\da-f]{4}-[\da-f]{12})/y,
    kind: "token",
    confidence: "possible",
  },
  {
    anchors: [
      ..."hook/ hooks/ hook. hooks. hook_url hookurl hook= rpc. rpc/ rpc= rpc_ rpcurl quiknode".split(" "),
      ..."mcp. mcp/ hc-ping heartbeat /deploy/ /push/ notify/ notification_url".split(" "),
    ],
    pattern:
      /(?:hooks?|rpc|mcp|quiknode|hc-ping|heartbeat|\/deploy|\/push|notif(?:y|ications?))(?:url)?(?![a-z])(?:(?<=:\/\/[\w./-]{1,128})|\w{0,24}\\{0,7}["']? ?[=:] ?\\{0,7}["']?[a-z]{2,12}:\/\/)[\w./:@-]{0,200}\/(?<!\/(?:commit|blob|tree|tx|address|block|runs|deliveries|sessions?)\/)(?![a-z]{2,4}_)([\w-]{16,256})(?=\/?(?:mcp|sse)?(?:[\s"'`\\?),;]|$))/iy,
    kind: "webhook",
    confidence: "possible",
  },
  // A link that signs its reader in.
  {
    anchors: "password/ reset/ token/ with/key/ verify confirm invit activat magic login/ signin/".split(" "),
    pattern:
      /(?:with\/)?[a-z_-]{3,24}\/(?<=:\/\/[\w.:/-]{1,128})(?<!\/secrets\/[\w-]{1,128}\/)(?!0x)([\w-]{20,512})(?=\/?(?:[\s"'`\\?),;]|$))/y,
    kind: "token",
    confidence: "possible",
  },
  {
    anchors: ["login?", "signin?", "verify?", "auth?"],
    pattern: /[a-z]{4,6}\?(?:t|k|otp|ticket)=([\w%.-]{16,2048})/y,
    kind: "token",
    confidence: "possible",
  },
  {
    anchors: ["rtmp://", "rtmps://"],
    pattern: /rtmps?:\/\/[\w./:-]{1,200}\/([\w-]{16,256})/y,
    kind: "token",
    confidence: "possible",
  },
  { anchors: ['"mysql", "'], pattern: /"mysql", "\w{1,64}:([^\s"]{1,128})(@\/)/y, kind: "password" },
];
