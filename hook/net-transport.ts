import { createConnection } from "node:net";
import type { Ending, Exchange } from "./transport.ts";

export function overNet(exchange: Exchange): Promise<Ending> {
  return new Promise<Ending>((resolve) => {
    const socket = createConnection({ path: exchange.socketPath });
    let onHangUp: Ending = "unreachable";
    setTimeout(() => resolve("timeout"), exchange.timeoutMs);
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
