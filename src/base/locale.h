#pragma once

/* Sets the locale from the environment, and binds the translations of the build directory or the
 * installation. */
void eg_locale_init(void);
