import { configChanges } from "../daemon/config/changes.ts";
import type { StartFeature } from "../daemon/feature.ts";
import { gate } from "../daemon/gate/gate.ts";
import { control } from "../daemon/lifecycle/control.ts";
import { memory } from "../daemon/lifecycle/memory.ts";
import { recording } from "../daemon/server/recording.ts";
import { statements } from "../features/bundles/statements.ts";
import { forgetting } from "../features/erasure/feature.ts";
import { fleet } from "../features/fleet/feature.ts";
import { gaps } from "../features/gaps/feature.ts";
import { httpHook } from "../features/http/feature.ts";
import { rotation } from "../features/keys/rotation.ts";
import { lessons } from "../features/lessons/feature.ts";
import { mcp } from "../features/mcp/feature.ts";
import { opentelemetry } from "../features/otel/feature.ts";
import { transcripts } from "../features/recovery/feature.ts";
import { checkpoints } from "../features/verify/checkpoints.ts";

/** In the order that they start, and are asked. */
export const FEATURES: readonly StartFeature[] = [
  configChanges,
  checkpoints,
  recording,
  mcp,
  gate,
  control,
  rotation,
  forgetting,
  gaps,
  transcripts,
  httpHook,
  statements,
  lessons,
  fleet,
  opentelemetry,
  memory,
];
