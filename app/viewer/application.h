/* The application: its command line, its style, and the actions that belong to no one window. */
#pragma once

#include <adwaita.h>

#define DS_TYPE_APPLICATION (ds_application_get_type ())
G_DECLARE_FINAL_TYPE (DsApplication, ds_application, DS, APPLICATION, AdwApplication)

DsApplication *ds_application_new (void);

/* The exit status, once it has run. */
int ds_application_get_status (DsApplication *self);
