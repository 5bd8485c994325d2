#pragma once
#include "sibling.h"
int defined_once(void) { return SIBLING; }
