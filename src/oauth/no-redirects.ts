// The OAuth provider fetches a client's metadata and keys with the global fetch, follows redirects, and has no option
// for either. An open redirect under an allowed URL would let anyone pose as that client, so the default is changed
// for the whole Worker, which has no use for a followed redirect.
const platformFetch = globalThis.fetch;

globalThis.fetch = (input, init) => platformFetch(input, { redirect: "manual", ...init });
