/* Translation in the library's own text domain, whatever program it is linked into. */
#pragma once

#include "config.h"

#include <glib/gi18n-lib.h>

#define ds_ngettext(one, many, count) g_dngettext (GETTEXT_PACKAGE, one, many, count)
