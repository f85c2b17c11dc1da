#include "identity.h"

static CALLED void twin(int count) { /* second twin */
  fault(count + 2);
}

void other_file(int one) {
  twin(one);
  everywhere(8);
}
