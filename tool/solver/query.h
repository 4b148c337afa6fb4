#pragma once

#include "model/term.h"

namespace crl {

struct Query {
  Term core;
  Term rest;  ///< Holds as well, but is seldom needed to refute the core.
};

}  // namespace crl
