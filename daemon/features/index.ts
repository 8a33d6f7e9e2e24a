import type { StartFeature } from "../feature.ts";
import { httpHook } from "../http/feature.ts";
import { checkpoints } from "./checkpoints.ts";
import { configChanges } from "./config-changes.ts";
import { control } from "./control.ts";
import { fleet } from "./fleet.ts";
import { forgetting } from "./forgetting.ts";
import { gaps } from "./gaps.ts";
import { gate } from "./gate/gate.ts";
import { lessons } from "./lessons.ts";
import { mcp } from "./mcp/feature.ts";
import { memory } from "./memory.ts";
import { opentelemetry } from "./opentelemetry.ts";
import { recording } from "./recording.ts";
import { rotation } from "./rotation.ts";
import { statements } from "./statements.ts";
import { transcripts } from "./transcripts.ts";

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
