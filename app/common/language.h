/* The user's language, for both programs. */
#pragma once

/* Sets the locale, and finds the translations: in the build tree when run from there, or else installed. */
void ds_language_init (void);
