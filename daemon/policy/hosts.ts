import { wordSet } from "./text.ts";

/** A destination whose name the command does not spell out. */
export const UNKNOWN_HOST = "";

export const URL_START = /^[a-z][a-z\d+.-]{0,20}:\/\//i;
const HOST_NAME = /^(?:[\p{L}\d_-]+\.)*[\p{L}\d_-]+$|^[\da-f:.]+$/iu;

/** The host in a URL, `user@host:path` or `host:port`, in lower case. `${NAME}.example.com` gives `*.example.com`. */
export function hostOf(address: string): string {
  if (/^file:/i.test(address)) return "localhost";
  const authority = /^[^/?#\\]*/.exec(address.replace(URL_START, ""))?.[0] ?? "";
  const place = authority.slice(authority.lastIndexOf("@") + 1);
  if (place === "::1") return place;
  const host = (/^\[([\da-f:.]*)\]/i.exec(place)?.[1] ?? place.split(":", 1)[0] ?? "").replace(/\.$/, "");
  if (host.length > 253) return UNKNOWN_HOST;
  if (HOST_NAME.test(host)) return host.toLowerCase();
  const domain = /\}[\w-]*((?:\.[\w-]+){2,})$/.exec(host)?.[1];
  return domain ? `*${domain.toLowerCase()}` : UNKNOWN_HOST;
}

export function isLoopback(host: string): boolean {
  return /^(?:(?:.*\.)?localhost|127(?:\.\d+){1,3}|0\.0\.0\.0|::1?|::ffff:127[\d.]+)$/.test(host);
}

/** On the user's own network, or a name that only their own configuration gives a meaning. */
export function isPrivateHost(host: string): boolean {
  return /^(?:[a-z][\w-]*|(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+)+)$|\.(?:local|lan|internal|home\.arpa)$/.test(
    host,
  );
}

/** `host:path` as scp, rsync and git read it: a colon before any slash. */
export function isRemotePath(operand: string): boolean {
  return URL_START.test(operand) ? !/^file:/i.test(operand) : /^[^/:]+:/.test(operand);
}

/** Where anybody can put code, and everybody gets theirs. */
export const CODE_HOSTS = wordSet("github.com gitlab.com bitbucket.org codeberg.org git.sr.ht");

/** Hosts that so many pages name that the name alone says nothing. Their URLs still do. */
export const COMMON_HOSTS = wordSet(`${[...CODE_HOSTS].join(" ")} api.github.com raw.githubusercontent.com
  gist.github.com uploads.github.com registry.npmjs.org npmjs.com www.npmjs.com pypi.org crates.io docker.io ghcr.io
  google.com www.google.com www.w3.org`);

/** Where anybody can read what is sent, so that no secret belongs there. */
export const DROP_BOX =
  /(?:^|\.)(?:webhook\.site|requestbin\.\w+|pipedream\.net|pastebin\.com|paste\.\w+|dpaste\.\w+|termbin\.com|transfer\.sh|0x0\.st|file\.io|oast\.\w+|oastify\.com|interact\.sh|burpcollaborator\.net|requestcatcher\.com|beeceptor\.com|ix\.io|sprunge\.us|hastebin\.com|catbox\.moe|temp\.sh|gofile\.io|bashupload\.com)$/;

/** The package indexes that documentation commonly names. */
export const KNOWN_INDEXES = wordSet(`pypi.org test.pypi.org files.pythonhosted.org download.pytorch.org pypi.nvidia.com
  registry.npmjs.org registry.yarnpkg.com npm.pkg.github.com npm.jsr.io jsr.io deno.land rubygems.org crates.io
  registry.npmmirror.com pypi.tuna.tsinghua.edu.cn mirrors.aliyun.com repo.maven.apache.org repo1.maven.org maven.google.com
  plugins.gradle.org jitpack.io api.nuget.org packagist.org proxy.golang.org conda.anaconda.org`);
