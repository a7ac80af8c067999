/* The successive lists of edits, for undo and redo. */
#pragma once

#include <dimscope/dimscope.h>

typedef struct DsHistory DsHistory;

/* Starts with one empty list. */
DsHistory *ds_history_new (void);
void ds_history_free (DsHistory *history);

/* The list `offset` steps from the current one, or NULL if there is none. */
const DsEdits *ds_history_peek (const DsHistory *history, int offset);
void ds_history_move (DsHistory *history, int offset);

/* Makes a copy of `edits` current. Consecutive pushes with the same `group`, unless it is NULL, are one step.
 */
void ds_history_push (DsHistory *history, const DsEdits *edits, const char *group);
