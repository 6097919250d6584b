SOURCE := ../src
VPATH := $(SOURCE)
BROOKC := $(shell pkg-config --variable=brookc brook)
CPPFLAGS := -I. -I$(SOURCE)/include -DSCALE=3 $(shell pkg-config --cflags brook)
LDLIBS := $(shell pkg-config --libs brook) -Wl,-rpath,$(shell pkg-config --variable=libdir brook)

app: main.o scale.o total.o
	$(CXX) $^ $(LDLIBS) -o $@

main.o: scale.h total.h

%.cpp: %.br
	$(BROOKC) $(CPPFLAGS) -MD -MF $*.d -o $*.cpp --header $*.h $<
scale.h total.h: %.h: %.cpp ;

.SECONDARY:
-include scale.d total.d
