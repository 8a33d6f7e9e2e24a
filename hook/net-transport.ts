import { createConnection } from "node:net";
import { Countdown, type Ending, type Exchange, TICK_MS } from "./transport.ts";

export function overNet(exchange: Exchange): Promise<Ending> {
  return new Promise<Ending>((resolve) => {
    const socket = createConnection({ path: exchange.socketPath });
    let onHangUp: Ending = "unreachable";
    const countdown = new Countdown(exchange.timeoutMs);
    setInterval(() => {
      if (!countdown.tick()) resolve("timeout");
    }, TICK_MS);
    socket.on("error", () => resolve(onHangUp));
    socket.on("close", () => resolve(onHangUp));
    socket.on("connect", () => {
      onHangUp = "over";
      for (const chunk of exchange.chunks) socket.write(chunk);
    });
    socket.on("data", (chunk: Buffer) => {
      if (exchange.onData(chunk)) resolve("over");
    });
  });
}
