export { version as GATEWAY_VERSION } from "../package.json";
