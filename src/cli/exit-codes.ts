export const EXIT_CHECK_FAILED = 1;
export const EXIT_BAD_INPUT = 2;
export const EXIT_STOPPED_EARLY = 3;
/** As shells report SIGINT. */
export const EXIT_INTERRUPTED = 130;
