# Builds the benchmark program as a user would build theirs. run.py calls this.
#
# BROOK is an install or a build tree. With NVCC empty, the CUDA peers are left out.
BROOK ?= ../build
BROOKC ?= $(BROOK)/bin/brookc
OUT ?= $(BROOK)/bench
NVCC ?= $(shell command -v nvcc)
CUDA_ARCH ?= sm_90

FLAGS = -std=c++17 -fopenmp -Wall -Wextra -I$(BROOK)/include -MMD -MP
OBJECTS = $(patsubst workloads/%.br,$(OUT)/%.o,$(wildcard workloads/*.br)) \
          $(OUT)/Bench.o $(OUT)/OpenMp.o
LIBRARIES = -L$(BROOK)/lib -Wl,-rpath,$(abspath $(BROOK)/lib) -lbrook

ifneq ($(NVCC),)
CUDA_LIBRARIES = $(abspath $(dir $(realpath $(NVCC)))../lib64)
OBJECTS += $(OUT)/CudaKernels.o $(OUT)/CudaLibraries.o
LIBRARIES += -L$(CUDA_LIBRARIES) -Wl,-rpath,$(CUDA_LIBRARIES) \
             -Wl,--no-as-needed -lcublas -lcudart
endif

$(OUT)/bench: $(OBJECTS)
	$(CXX) -fopenmp $^ $(LIBRARIES) -o $@

$(OUT)/overheads.cpp: BROOKC_FLAGS = -fno-fuse
$(OUT)/%.cpp: workloads/%.br $(BROOKC) | $(OUT)
	$(BROOKC) $(BROOKC_FLAGS) $< -o $@

$(OUT)/%.o: $(OUT)/%.cpp
	$(CXX) -O2 $(FLAGS) -c $< -o $@

$(OUT)/Bench.o: Bench.cpp | $(OUT)
	$(CXX) -O2 $(FLAGS) -c $< -o $@

$(OUT)/OpenMp.o: peers/OpenMp.cpp | $(OUT)
	$(CXX) -O3 -march=native $(FLAGS) -c $< -o $@

$(OUT)/%.o: peers/%.cu | $(OUT)
	$(NVCC) -O3 -std=c++17 -arch=$(CUDA_ARCH) -MMD -MP -c $< -o $@

$(OUT):
	mkdir -p $@

.PRECIOUS: $(OUT)/%.cpp
-include $(OBJECTS:.o=.d)
