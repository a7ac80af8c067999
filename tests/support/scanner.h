/* Reads the words of a sketch or a formula. Spaces, and comments from '#' on, are skipped. */
#pragma once

#include <glib.h>

typedef struct
{
  const char *at;
  GStringChunk *names; /* holds what scan_name() returns */
} Scanner;

/* The next character, or 0 at the end. */
char scan_peek (Scanner *scanner);

/* Passes over `token` if it comes next. A token that ends in a letter must end a word. */
gboolean scan (Scanner *scanner, const char *token);
gboolean scan_sees (Scanner scanner, const char *token);

/* For a loop over a list: passes over a comma, and is FALSE once it has passed over `closing`. */
gboolean scan_more (Scanner *scanner, const char *closing);

/* A word, which may hold dots, or text in quotes. NULL if neither comes next. */
const char *scan_name (Scanner *scanner);

/* The text up to the next of `stops` that is outside brackets and quotes, trimmed. */
const char *scan_until (Scanner *scanner, const char *stops);

/* These end the program, naming the place, when the text is not as expected. */
G_NORETURN void scan_fail (const Scanner *scanner, const char *expected);
void expect (Scanner *scanner, const char *token);
const char *expect_name (Scanner *scanner);
