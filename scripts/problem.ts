/** A failure that the user can put right. Its message names the cause and the fix, and is shown without a stack. */
export class Problem extends Error {}
