import type { Daemon, Feature } from "../../daemon/feature.ts";
import type { Handler } from "../../daemon/server/request.ts";
import { hasUsedLessons } from "../../store/queries/lessons.ts";
import type { Service } from "./daemon/service.ts";
import type { Kind } from "./protocol.ts";

/** In a home that has never had a session with lessons on, none of their code is loaded. */
export async function lessons(daemon: Daemon): Promise<Feature> {
  let service: Service | undefined;

  async function start(): Promise<Service> {
    const { startService } = await import("./daemon/service.ts");
    service ??= startService(daemon);
    return service;
  }
  const forward =
    (kind: Kind): Handler =>
    async (request) =>
      (await start()).requests[kind](request);

  if (await hasUsedLessons(daemon.store)) await start();
  return {
    requests: {
      "lessons-session": forward("lessons-session"),
      "lessons-waiting": forward("lessons-waiting"),
      "lessons-verification": forward("lessons-verification"),
      "lessons-remove": forward("lessons-remove"),
      "lessons-export": forward("lessons-export"),
    } satisfies Record<Kind, Handler>,
    answer: (recorded) => service?.answer(recorded),
    forget: (ranges) => service?.forget(ranges),
    drain: () => service?.drain(),
    close: () => service?.close(),
  };
}
