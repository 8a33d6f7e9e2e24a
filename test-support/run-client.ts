// A program that runs a real client, for a test that has to start it under something else. Prints the result as JSON.
import { runRealClient } from "./real-client.ts";

process.stdout.write(JSON.stringify(await runRealClient(JSON.parse(process.argv[2] ?? ""))));
