export { startRecorder } from "./start.ts";
