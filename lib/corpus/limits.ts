/** What a reader refuses. Each limit is several times the most that the manifest's corpora need. */
export const MAX_SENTENCE_TOKENS = 5000;
export const MAX_TOKEN_LENGTH = 2000;
export const MAX_TYPES = 100;
/** In characters. A line or a record may hold a whole article. */
export const MAX_LINE_LENGTH = 5_000_000;
/** In characters, of what is parsed whole: a CSV file, or a JSON object that holds a corpus. */
export const MAX_WHOLE_LENGTH = 100_000_000;
