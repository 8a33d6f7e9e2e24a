// The merge gate. Its sentences hold no recorded text.
import { counted } from "../../receipt/text.ts";
import type { Review } from "./review.ts";

export interface Requirements {
  recorded?: boolean;
  check?: boolean;
}

export const CHECK_WORDS: Record<Review["check"], string> = {
  passed: "A check passed on exactly the last tree",
  failed: "A check failed on the last tree",
  hidden: "A check failed whose details are not here, so it may have been on the last tree",
  unknown: "No check on the last tree has a known result",
  none: "No check is recorded on exactly the last tree",
};

function whyNotRecorded({ files, sessions, blind_spots: blindSpots }: Review): string | undefined {
  const count = files.filter(({ recorded }) => !recorded).length;
  if (count > 0) return `${counted(count, "file")} ${count === 1 ? "is" : "are"} not as recorded.`;
  if (sessions.length === 0) return "No session of this file is behind these commits.";
  if (blindSpots.length === 0) return undefined;
  return `A commit may have been rewritten, and without the details of receipt ${blindSpots.slice(0, 10).join(", ")} it is not known whether something was left out of it.`;
}

/** Why the gate stays shut. Nothing, if it opens. */
export function unmetRequirements(review: Review, required: Requirements): string[] {
  const reasons = [
    required.recorded && whyNotRecorded(review),
    required.check && review.check !== "passed" && `${CHECK_WORDS[review.check]}.`,
  ];
  return reasons.filter((reason) => typeof reason === "string");
}
