/* What an empty window shows: ways to open a model, the example, and the recent files. */
#pragma once

#include <adwaita.h>

#define DS_TYPE_WELCOME_PAGE (ds_welcome_page_get_type ())
G_DECLARE_FINAL_TYPE (DsWelcomePage, ds_welcome_page, DS, WELCOME_PAGE, AdwBin)
