// NVRTC needs no GPU, so this much of the CUDA back end is tested on every machine.
#include "cuda/Nvrtc.h"
#include "cuda/NvrtcSearch.h"
#include "support/Failure.h"

#include <cuda.h>
#include <gmock/gmock.h>

namespace brook::rt {
namespace {

using namespace testing;

const char *const source = R"(extern "C" __global__ void run(float *p) {
  p[0] = p[1] * p[2] + p[3];
  p[4] = sqrtf(p[5] / p[6]);
})";

std::string compileWithNvrtc(const std::string &text, int capability) {
  return Nvrtc{findNvrtc(CUDA_VERSION / 1000, 90), capability}.compile(text);
}

TEST(Nvrtc, GivesACubinForACardThatItKnows) {
  EXPECT_THAT(compileWithNvrtc(source, 90), StartsWith("\177ELF"));
}

TEST(Nvrtc, GivesExactPtxForANewerCard) {
  EXPECT_THAT(compileWithNvrtc(source, 990),
              AllOf(HasSubstr(".entry run"), HasSubstr("mul.rn.f32"), HasSubstr("add.rn.f32"),
                    HasSubstr("div.rn.f32"), HasSubstr("sqrt.rn.f32"), Not(HasSubstr("ftz"))));
}

TEST(Nvrtc, NamesACardThatIsTooOld) {
  EXPECT_THAT([] { compileWithNvrtc(source, 20); }, ThrowsMessage<Failure>(HasSubstr("sm_20")));
}

TEST(Nvrtc, AFailureHoldsTheLog) {
  EXPECT_THAT([] { compileWithNvrtc("int x = missing;", 90); },
              ThrowsMessage<Failure>(HasSubstr("\"missing\" is undefined")));
}

} // namespace
} // namespace brook::rt
