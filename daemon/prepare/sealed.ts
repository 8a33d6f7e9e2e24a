import { newSalt, type Prepared } from "./prepare.ts";

/** Seals each event's details for the recipient. The library for that loads only where one is configured. */
export async function sealDetails(events: Prepared[], recipient: string): Promise<void> {
  const { seal } = await import("./seal.ts");
  for (const event of events) {
    if (!event.details) continue;
    const { marks, ...content } = event.details;
    event.details = { marks, salt: newSalt(), sealed: await seal(content, recipient) };
  }
}
