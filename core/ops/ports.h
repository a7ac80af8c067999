/* Reads the lists of words on a row: the names of its inputs and outputs, and its defaults. */
#pragma once

#include "infer/operator.h"

/* The names of one side. The last `n_repeated` of them repeat in turn. */
typedef struct
{
  const char *text;
  int count, n_repeated;
} DsPorts;

DsPorts ds_ports_inputs (const DsOperator *row);
DsPorts ds_ports_outputs (const DsOperator *row);

/* The first position of `name`, or -1. */
int ds_ports_find (DsPorts ports, const char *name);

/* "W", or "inputs[2]" for one that repeats. NULL if there is no such position. */
char *ds_ports_get_name (DsPorts ports, guint index);

/* The text of an attribute's default, which ends at a space, or NULL. */
const char *ds_find_default (const DsOperator *row, const char *name);
