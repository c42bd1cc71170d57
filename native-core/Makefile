# Maven runs this with JDK set to the JDK that it builds with.
JDK ?= $(JAVA_HOME)
CC = gcc

LIBRARY = ../target/classes/dev/sonde/core/libsonde-linux-x64.so
SOURCES = $(wildcard *.c os/*.c jvm/*.c hotspot/*.c openj9/*.c)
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

# Needs Debian's musl-tools, which leave out the kernel's headers. The loader fails if a symbol is missing.
musl: $(LIBRARY)
	$(MAKE) LIBRARY=../target/musl/libsonde.so \
	        CC="musl-gcc -idirafter /usr/include -idirafter /usr/include/$$(gcc -print-multiarch)"
	musl-ldd ../target/musl/libsonde.so
	musl-ldd $(LIBRARY)

lint:
	clang-format --dry-run --Werror $(SOURCES) $(HEADERS)
	clang-tidy --quiet $(SOURCES) -- $(filter-out -flto%,$(CFLAGS))

format:
	clang-format -i $(SOURCES) $(HEADERS)

.PHONY: all musl lint format
