import { optionsFromEnv, startGateway } from "./gateway/index.ts";
import { serve } from "./gateway/serve.ts";
import { main } from "./main.ts";

await main(async () => serve(await startGateway(optionsFromEnv())));
