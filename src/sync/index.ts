// What the commands use of the client, in one module, so that they load it only when one of them runs.

export { share, sharedFeeds, unshare } from "../refiling/share.ts";
export { tokenIn } from "../team/tokens.ts";
export { savedToken, saveToken } from "./credentials.ts";
export { ask } from "./link.ts";
export { hello, linkTo, openOn, syncAll } from "./run.ts";
