import manifest from "../package.json" with { type: "json" };

export const GATEWAY_VERSION = manifest.version;
