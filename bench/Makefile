# Builds the benchmark programs as a user would build theirs. run.py calls this.
#
# BROOK is an install or a build tree. With NVCC or ISPC empty, its peers are left out. With BROOKC
# empty, OUT must hold what `make translate` wrote on another machine. The peers do not depend on
# Brook, so several builds may share one PEERS folder.
BROOK ?= ../build
BROOKC ?= $(BROOK)/bin/brookc
OUT ?= $(BROOK)/bench
PEERS ?= $(OUT)/peers
NVCC ?= $(shell command -v nvcc)
ISPC ?= $(shell command -v ispc)
CUDA_ARCH ?= sm_90
OPTIMIZE ?= -O2

FLAGS = -std=c++17 -fopenmp -Wall -Wextra -MMD -MP
BROOK_FLAGS = $(OPTIMIZE) $(FLAGS) -I$(BROOK)/include -I$(OUT)
LINK_BROOK = -L$(BROOK)/lib -Wl,-rpath,$(abspath $(BROOK)/lib) -lbrook

KERNELS = $(patsubst %.br,$(OUT)/%.cpp,$(wildcard kernels/*.br))
TRANSLATED = $(patsubst %.br,$(OUT)/%.cpp,$(wildcard workloads/*.br)) $(KERNELS)
CALLERS = $(patsubst %.cpp,$(OUT)/%.o,$(wildcard callers/*.cpp))
OBJECTS = $(TRANSLATED:.cpp=.o) $(CALLERS) $(patsubst %.cpp,$(OUT)/%.o,$(wildcard *.cpp))
PEER_OBJECTS = $(patsubst peers/%.cpp,$(PEERS)/%.o,$(wildcard peers/*.cpp))
FIRST_RESULT = $(OUT)/startup/FirstResult.o $(OUT)/Versions.o
PROGRAMS = $(OUT)/bench $(OUT)/first-result $(OUT)/first-read

ifneq ($(NVCC),)
CUDA_LIBRARIES = $(abspath $(dir $(realpath $(NVCC)))../lib64)
LINK_CUDA = -L$(CUDA_LIBRARIES) -Wl,-rpath,$(CUDA_LIBRARIES) -Wl,--no-as-needed -lcudart
LINK_PEERS = $(LINK_CUDA) -lcublas
PEER_OBJECTS += $(patsubst peers/%.cu,$(PEERS)/%.o,$(wildcard peers/*.cu))
PROGRAMS += $(OUT)/first-result-port
endif

ifneq ($(ISPC),)
PEER_OBJECTS += $(PEERS)/Programs.ispc.o
endif

all: $(PROGRAMS)
translate: $(TRANSLATED)
.PHONY: all translate migrated

$(OUT)/bench: $(PEER_OBJECTS) $(OBJECTS)
	$(CXX) -fopenmp $^ $(LINK_BROOK) $(LINK_PEERS) -o $@

$(OUT)/first-result: $(FIRST_RESULT) $(OUT)/callers/Edges.o $(OUT)/kernels/edges.o
	$(CXX) $^ $(LINK_BROOK) -o $@

$(OUT)/first-result-port: $(FIRST_RESULT) $(PEERS)/Edges.o $(PEERS)/CudaLibraries.o
	$(CXX) $^ $(LINK_CUDA) -o $@

$(OUT)/first-read: $(OUT)/startup/FirstRead.o $(OUT)/Versions.o
	$(CXX) $^ $(LINK_BROOK) -o $@

ifneq ($(BROOKC),)
$(OUT)/workloads/overheads.cpp: BROOKC_FLAGS = -fno-fuse
$(OUT)/kernels/%.cpp: BROOKC_FLAGS = --header $(@:.cpp=.h)
$(OUT)/kernels/md5.cpp: peers/Md5Rounds.inc
$(TRANSLATED): $(OUT)/%.cpp: %.br $(BROOKC)
	mkdir -p $(@D)
	$(BROOKC) -Werror $(BROOKC_FLAGS) $< -o $@
endif

$(TRANSLATED:.cpp=.o): %.o: %.cpp
	$(CXX) $(BROOK_FLAGS) -c $< -o $@

$(CALLERS): $(KERNELS)
$(OUT)/%.o: %.cpp
	mkdir -p $(@D)
	$(CXX) $(BROOK_FLAGS) -c $< -o $@

$(PEERS)/OpenMpVersions.o: FLAGS += -fno-math-errno -Wno-psabi
$(PEERS)/%.o: peers/%.cpp
	mkdir -p $(@D)
	$(CXX) -O3 -march=native $(FLAGS) -c $< -o $@

ifneq ($(ISPC),)
$(PEERS)/OpenMpVersions.o: FLAGS += -DWITH_ISPC -I$(PEERS)
$(PEERS)/OpenMpVersions.o: $(PEERS)/Programs.ispc.o
$(PEERS)/Programs.ispc.o: peers/Programs.ispc peers/Md5Rounds.inc
	mkdir -p $(@D)
	$(ISPC) -O2 --pic --target=host --wno-perf $< -h $(@:.o=.h) -o $@
endif

$(PEERS)/%.o: peers/%.cu
	mkdir -p $(@D)
	$(NVCC) -O3 -std=c++17 -arch=$(CUDA_ARCH) -MMD -MP -c $< -o $@

# The programs after --migrate=cuda, beside their ports. It links no libbrook.
MIGRATED = $(OUT)/migrated
MIGRATED_KERNELS = $(filter-out kernels/sweep-%,$(wildcard kernels/*.br))
MIGRATED_CALLERS = callers/Edges.cpp callers/Programs.cpp migration/Single.cpp
MIGRATED_OBJECTS = $(addprefix $(MIGRATED)/,$(MIGRATED_KERNELS:.br=.o) $(MIGRATED_CALLERS:.cpp=.o))
PORTS = $(filter-out %/Sweep.o %/CudaKernels.o,$(patsubst peers/%.cu,$(PEERS)/%.o,$(wildcard peers/*.cu)))
COMPILE_CUDA = $(NVCC) -O3 -std=c++17 -arch=$(CUDA_ARCH)

migrated: $(OUT)/compare-migrated
$(OUT)/compare-migrated: migration/Compare.cu migration/SinglePorts.cu Versions.cpp $(MIGRATED_OBJECTS) $(PORTS)
	$(COMPILE_CUDA) $^ -lcublas -Xlinker -rpath,$(CUDA_LIBRARIES) -o $@

ifneq ($(BROOKC),)
$(MIGRATED)/MIGRATION.md: $(MIGRATED_KERNELS) $(MIGRATED_CALLERS) $(BROOKC)
	$(BROOKC) --migrate=cuda -Werror --force $(MIGRATED_KERNELS) $(MIGRATED_CALLERS) -o $(MIGRATED)
endif

$(MIGRATED_OBJECTS): %.o: $(MIGRATED)/MIGRATION.md
	$(COMPILE_CUDA) -I$(MIGRATED) -c $*$(if $(findstring /migrated/kernels/,$*),.cu,.cpp) -o $@

-include $(wildcard $(OUT)/*.d $(OUT)/*/*.d $(PEERS)/*.d)
