# Maven runs this with JDK set to the JDK that it builds with.
JDK ?= $(JAVA_HOME)
CC = gcc

FOLDER = ../target/classes/dev/sonde/core
ARCH = $(subst x86_64,x64,$(subst aarch64,arm64,$(shell uname -m)))
LIBRARY = $(FOLDER)/libsonde-linux-$(ARCH).so
# The other processor's library is built too where Debian's cross compiler for it is installed.
OTHER_ARCH = $(if $(filter arm64,$(ARCH)),x64,arm64)
OTHER_CC = $(if $(filter arm64,$(ARCH)),x86_64,aarch64)-linux-gnu-gcc
SOURCES = $(wildcard *.c os/*.c malloc/*.c jvm/*.c hotspot/*.c openj9/*.c)
HEADERS = $(wildcard *.h */*.h arch/*/*.h)

# Some compilers fortify by default, which calls functions that musl lacks.
CFLAGS = -std=gnu11 -D_GNU_SOURCE -O2 -flto -flto-partition=one -fPIC -fvisibility=hidden -fno-omit-frame-pointer -Wall -Wextra -Werror \
         -Wno-unused-parameter -U_FORTIFY_SOURCE -iquote . -include os/glibc.h -isystem "$(JDK)/include" -isystem "$(JDK)/include/linux"
# now: a signal handler must not enter the lazy binder. nodelete: a late signal must still find its handler.
# symbolic: each copy in a process must use its own handler.
LDFLAGS = -shared -Wl,-z,now -Wl,-Bsymbolic -Wl,-z,nodelete -Wl,-z,noexecstack -Wl,--as-needed

all: $(LIBRARY)

$(LIBRARY): $(SOURCES) $(HEADERS) Makefile
	mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(SOURCES)

# On any other processor the jar goes without a library.
both: $(if $(filter x64 arm64,$(ARCH)),all other)

other:
	if command -v $(OTHER_CC) >/dev/null; then $(MAKE) ARCH=$(OTHER_ARCH) CC=$(OTHER_CC); fi

# Needs Debian's musl-tools, which leave out the kernel's headers. The loader fails if a symbol is missing.
musl: $(LIBRARY)
	$(MAKE) LIBRARY=../target/musl/libsonde.so \
	        CC="musl-gcc -idirafter /usr/include -idirafter /usr/include/$$(gcc -print-multiarch)"
	musl-ldd ../target/musl/libsonde.so
	musl-ldd $(LIBRARY)

lint:
	clang-format --dry-run --Werror $(SOURCES) $(HEADERS)
	clang-tidy --quiet $(SOURCES) -- $(filter-out -flto%,$(CFLAGS))
	if command -v $(OTHER_CC) >/dev/null; then \
	    clang-tidy --quiet hotspot/walker.c -- --target=$(OTHER_CC:-gcc=) -Wno-unknown-attributes $(filter-out -flto%,$(CFLAGS)); fi

format:
	clang-format -i $(SOURCES) $(HEADERS)

.PHONY: all both other musl lint format
