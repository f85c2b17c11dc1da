#pragma once

#include "record/record-request.h"

/* Returns the request that was last saved in GSettings, or the defaults. The caller clears the result with
 * eg_record_request_clear(). */
EgRecordRequest eg_record_settings_load_request(void);

/* Saves `request` in GSettings. A request that attaches to a process leaves the saved command unchanged. */
void eg_record_settings_save_request(const EgRecordRequest *request);
