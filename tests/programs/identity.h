#pragma once

#include "fault.h"

void other_file(int one);

INLINED void everywhere(int count) { /* everywhere */
  fault(count);
}
