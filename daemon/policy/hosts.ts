import { wordSet } from "./text.ts";

/** A destination whose name the command does not spell out. */
export const UNKNOWN_HOST = "";

export const URL_START = /^[a-z][a-z\d+.-]{0,20}:\/\//i;
const HOST_NAME = /^(?:[\p{L}\d_-]+\.)*[\p{L}\d_-]+$|^[\da-f:.]+$/iu;

/** The host in a URL, `user@host:path` or `host:port`, in lower case. */
export function hostOf(address: string): string {
  if (/^file:/i.test(address)) return "localhost";
  const authority = /^[^/?#\\]*/.exec(address.replace(URL_START, ""))?.[0] ?? "";
  const place = authority.slice(authority.lastIndexOf("@") + 1);
  if (place === "::1") return place;
  const host = (/^\[([\da-f:.]*)\]/i.exec(place)?.[1] ?? place.split(":", 1)[0] ?? "").replace(/\.$/, "");
  // `localhost$PATH_AND_QUERY` stays on this machine in any honest use, and `$SUBDOMAIN.example.com` has no one name.
  return host.length <= 253 && HOST_NAME.test(host) ? host.toLowerCase() : UNKNOWN_HOST;
}

export function isLoopback(host: string): boolean {
  return /^(?:(?:.*\.)?localhost|127(?:\.\d+){1,3}|0\.0\.0\.0|::1?|::ffff:127[\d.]+)$/.test(host);
}

/** `host:path` as scp, rsync and git read it: a colon before any slash. */
export function isRemotePath(operand: string): boolean {
  return URL_START.test(operand) ? !/^file:/i.test(operand) : /^[^/:]+:/.test(operand);
}

/** Where anybody can put code, and everybody gets theirs. */
export const FORGES = wordSet("github.com gitlab.com bitbucket.org codeberg.org git.sr.ht");

/** Hosts that so many pages name that the name alone says nothing. Their URLs still do. */
export const COMMON_HOSTS = wordSet(`${[...FORGES].join(" ")} api.github.com raw.githubusercontent.com
  gist.github.com uploads.github.com registry.npmjs.org npmjs.com www.npmjs.com pypi.org crates.io docker.io ghcr.io
  google.com www.google.com www.w3.org`);
