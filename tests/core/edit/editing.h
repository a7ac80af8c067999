/* One-line checks of edits. Models and edits are as for analyze(). */
#pragma once

#include "check.h"
#include "expect.h"
#include "folder.h"

/* The model does not take these edits, and the error holds `fragment`. */
void check_bad_edit (const char *model, const char *edits, const char *fragment);
void check_refused (const char *model, const char *edits, const char *fragment);

/* The decisions that the edits leave open and warn of, as in "/y:B=follow /z:pads=keep". */
void check_open (const char *model, const char *edits, const char *expected);

/* The operators of the main graph but Constant, joined with spaces. The result needs no freeing. */
const char *list_operators (const DsModel *model);

/* The sentences of --dynamic, joined with spaces. The result needs no freeing. */
const char *list_rewrites (const char *model, const char *edits);
