/** A row holds 2 MB, of which its other columns need some. */
export const MAX_TEXT_BYTES = 1_800_000;
/** A character can take three bytes. */
export const MAX_TEXT_CHARACTERS = MAX_TEXT_BYTES / 3;
