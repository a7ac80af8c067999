/* What differs between two analyses of one network. */
#pragma once

#include <dimscope/dimscope.h>

typedef struct
{
  GPtrArray *tensors; /* of the later analysis, whose shape or status changed */
  char *summary;      /* such as "214 tensors became static" */
  gboolean opens_decisions;
} DsChange;

DsChange *ds_change_new (const DsAnalysis *before, const DsAnalysis *after);
void ds_change_free (DsChange *change);
