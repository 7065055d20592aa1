// Picks the widest version of a function that Highway has compiled and this processor can run. Highway's
// own dispatch needs its shared library, which spends milliseconds calibrating a timer whenever it loads.
//
// This has to come before Highway's headers.
#pragma once

#include <type_traits>

// Its assertions would call into that library.
#define HWY_IS_DEBUG_BUILD 0

#ifdef __x86_64__

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)
#define LPF_WIDEST(name) lpf::widest(&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name))

namespace lpf {

// A version that was not compiled is null.
template <typename Function>
Function widest(Function plain, std::type_identity_t<Function> avx2, std::type_identity_t<Function> avx512) {
  if (avx512 != nullptr && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw"))
    return avx512;
  const bool has_avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  return avx2 != nullptr && has_avx2 ? avx2 : plain;
}

}  // namespace lpf

#else

#define HWY_COMPILE_ONLY_STATIC
#define LPF_WIDEST(name) HWY_STATIC_DISPATCH(name)

#endif
