/* Checks of texts, errors and stated types. */
#pragma once

#include <dimscope/dimscope.h>

void expect_text (const char *text, const char *fragment);
void expect_no_text (const char *text, const char *fragment);

/* Clears the error, so that the next call can use it. */
void expect_error (GError **error, DsError code, const char *fragment);

/* The type and shape that a model's file declares for a tensor, as "float[N,3]", or "" for none. */
void expect_stated (const DsModel *model, const char *tensor, const char *expected);
