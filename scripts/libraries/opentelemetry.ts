export * from "@opentelemetry/api";
export { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
export { resourceFromAttributes } from "@opentelemetry/resources";
