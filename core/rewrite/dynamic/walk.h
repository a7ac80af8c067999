/* Runs one attempt. */
#pragma once

#include "rewrite/dynamic/attempt.h"

/* NULL if the inference itself fails. */
DsAttempt *ds_run_attempt (DsSearch *search, GError **error);
