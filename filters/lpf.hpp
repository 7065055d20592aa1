// The library in one header: load a model, step a filter, query it. docs/library.md describes it.
#pragma once

#include "filters/logic/errors.hpp"
#include "filters/methods/filter.hpp"
#include "filters/model/episode.hpp"
#include "filters/model/load.hpp"
#include "filters/model/simulate.hpp"
