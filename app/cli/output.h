/* Text on its way to a terminal, a pipe or a script. It is UTF-8 in every locale. */
#pragma once

#include <glib.h>

typedef enum
{
  EXIT_DONE = 0,
  EXIT_NOT_MET = 1, /* the model cannot run, or --require or --strict is not met */
  EXIT_TROUBLE = 2, /* bad usage, unreadable input or failed write */
} ExitStatus;

/* Whether a terminal would obey the character instead of showing it. */
gboolean is_control_character (gunichar c);

/* Spells out control characters, line breaks among them, and bytes that are not UTF-8. */
char *make_printable (const char *text);

/* Appends one printable line. */
void append_line (GString *out, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Appends printable lines, with all but the first indented. */
void append_paragraph (GString *out, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Checks the path that a model is to be written to, if any, and makes it "-" if it stands for stdout. */
gboolean claim_output (char **path, GError **error);

/* Writes to stdout or, once that is claimed for a model, to stderr. */
gboolean print_result (const GString *text, GError **error);

/* These write to stderr. */
void print_messages (const GString *text);
void print_warnings (char **warnings);
ExitStatus print_error (const GError *error);
