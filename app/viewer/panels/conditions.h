/* Requirements and assumptions as rows, each of which leads to its node. */
#pragma once

#include "widgets/section.h"

#include <dimscope/dimscope.h>

typedef enum
{
  DS_LIST_REQUIREMENTS,
  DS_LIST_ASSUMPTIONS,
  DS_LIST_ROUTINE, /* of both kinds, which the other two leave out */
} DsConditionList;

/* Returns how many there are. */
guint ds_section_fill_conditions (DsSection *section, const DsAnalysis *analysis, DsConditionList list);

/* Takes over the short names and their formulas, in turn. */
void ds_section_fill_definitions (DsSection *section, char **definitions);
