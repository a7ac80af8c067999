/* What an error of the library holds beside its message. */
#pragma once

#include <dimscope/types.h>

/* Records the message as it is now as the reason, and `edit` as the one at fault. -1 forgets both. */
void ds_error_blame_edit (GError *error, gint64 edit);
