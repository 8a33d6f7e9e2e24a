import type { StartFeature } from "../daemon/feature.ts";
import { statements } from "../features/bundles/statements.ts";
import { changes } from "../features/changes/feature.ts";
import { coverage } from "../features/coverage/feature.ts";
import { forgetting } from "../features/erasure/feature.ts";
import { fleet } from "../features/fleet/feature.ts";
import { gaps } from "../features/gaps/feature.ts";
import { httpHook } from "../features/http/feature.ts";
import { rotation } from "../features/keys/rotation.ts";
import { vouching } from "../features/keys/vouching.ts";
import { lessons } from "../features/lessons/feature.ts";
import { mcp } from "../features/mcp/feature.ts";
import { opentelemetry } from "../features/otel/feature.ts";
import { transcripts } from "../features/recovery/feature.ts";
import { searchIndex } from "../features/search/feature.ts";
import { subagents } from "../features/subagents/feature.ts";
import { checkpoints } from "../features/verify/checkpoints.ts";
import { witnesses } from "../features/witnesses/feature.ts";

/** What the daemon does beyond recording and judging. */
export const FEATURES: readonly StartFeature[] = [
  checkpoints,
  mcp,
  rotation,
  vouching,
  forgetting,
  searchIndex,
  gaps,
  coverage,
  subagents,
  transcripts,
  httpHook,
  statements,
  changes,
  lessons,
  witnesses,
  fleet,
  opentelemetry,
];
